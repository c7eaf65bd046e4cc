-- Types a flag rule into a headless Neovim that is set up as docs/editors.md says. `.ci/test-editors` runs it.

local DEADLINE_MILLISECONDS = 60000

local scratch = assert(vim.env.SCRATCH, "run this through .ci/test-editors")
local module = scratch .. "/modules/flags"

local configuration = vim.fn.stdpath("config")
vim.fn.mkdir(configuration, "p")
local copy = vim.system({ "cp", "-r", "editors/neovim/lsp", "editors/neovim/plugin", configuration }):wait()
assert(copy.code == 0, copy.stderr)

local editor = vim.fn.jobstart({ "nvim", "--embed", "--headless", "-n", "main.tf" }, { rpc = true, cwd = module })

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
end

--- What each part of the editor shows, as code to run inside it.
local views = {
  servers = "return vim.iter(vim.lsp.get_clients({ bufnr = 0 })):map(function(client) return client.name end):join(' ')",
  filetype = "return vim.fs.basename(vim.api.nvim_buf_get_name(0)) .. ' ' .. vim.bo.filetype",
  line = "return vim.api.nvim_get_current_line()",
  menu = "return vim.iter(vim.fn.complete_info().items):map(function(item) return item.abbr end):join(' ')",
  problems = [[
    local problems = vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })
    return #problems == 0 and "no problems" or vim.iter(problems):map(function(problem) return problem.message end):join("\n")
  ]],
  popup = [[
    local window = vim.b.lsp_floating_preview
    local is_open = window and vim.api.nvim_win_is_valid(window)
    return is_open and table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n") or ""
  ]],
  disk = "return table.concat(vim.fn.readfile(vim.api.nvim_buf_get_name(0)), '\\n')",
}

local function expect(view, text)
  local shown
  local found = vim.wait(DEADLINE_MILLISECONDS, function()
    -- At a prompt, Neovim answers no other request.
    local is_prompting = vim.rpcrequest(editor, "nvim_get_mode").blocking
    shown = is_prompting and "a prompt" or vim.rpcrequest(editor, "nvim_exec_lua", views[view], {})
    return shown:find(text, 1, true) ~= nil
  end, 50)
  assert(found, ("%s: expected %q in:\n%s"):format(view, text, shown))
  io.write(("ok %s: %s\n"):format(view, vim.json.encode(text)))
end

press(":set cmdheight=5 completeopt=menuone,noselect<CR>")
expect("servers", "tf_analyzer")

press('/"staging"<CR>oadd_target_rule {<CR>targets=["tester"]<CR>variation=""<CR>}<Up><End><Left><C-x><C-o>')
expect("menu", "semantic")
expect("menu", "classic")

press("<C-e>Semantic<Esc>")
expect("line", 'variation="Semantic"')
expect("problems", '"Semantic"')
press("<C-w>d")
expect("popup", "flag-unknown-variation")

press(":lua vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })<CR>")
expect("line", 'variation="semantic"')
expect("problems", "no problems")

press("k^K")
expect("popup", "list(string)")

press(":write<CR>")
expect("disk", '    add_target_rule {\n      targets   = ["tester"]\n      variation = "semantic"\n    }')

for name, filetype in pairs({
  ["empty.tf"] = "terraform",
  ["main.tofu"] = "terraform",
  ["main.tftest.hcl"] = "terraform",
  ["main.tofutest.hcl"] = "terraform",
  ["main.tfmock.hcl"] = "terraform",
  ["staging.tfvars"] = "terraform-vars",
}) do
  press(":edit " .. name .. "<CR>")
  expect("filetype", name .. " " .. filetype)
  expect("servers", "tf_analyzer")
end

vim.fn.jobstop(editor)
