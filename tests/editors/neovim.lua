-- Types into a headless Neovim that is set up as docs/editors.md says. `.ci/test-editors` runs it.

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
  hints = [[
    local labels = vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):map(function(hint) return hint.inlay_hint.label end):join("\n")
    return labels:find("jobs-", 1, true) and labels or "no name is known"
  ]],
  environments = "return table.concat(vim.fn.getcompletion('TfAnalyzerEnvironment ', 'cmdline'), ' ')",
  client = "return ('client %s.'):format(vim.tbl_get(vim.lsp.get_clients({ bufnr = 0 }), 1, 'id'))",
  messages = "return vim.fn.execute('messages')",
  attachment = [[
    local name, count = vim.fs.basename(vim.api.nvim_buf_get_name(0)), #vim.lsp.get_clients({ bufnr = 0 })
    return ("%s has %d of %d servers, formatexpr=%s."):format(name, count, #vim.lsp.get_clients(), vim.bo.formatexpr)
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

press(":lua vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.command end })<CR>")
expect("filetype", "flag-unknown-variation.md markdown")
press("<C-o>")
expect("line", 'variation="Semantic"')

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
  ["main.tfcomponent.hcl"] = "terraform",
  ["main.tfstack.hcl"] = "terraform",
  ["main.tfdeploy.hcl"] = "terraform",
  ["main.tfquery.hcl"] = "terraform",
  ["staging.tfvars"] = "terraform-vars",
}) do
  press(":edit " .. name .. "<CR>")
  expect("filetype", name .. " " .. filetype)
  expect("servers", "tf_analyzer")
end

-- From here on the modules are one repository, which gets a second server.
vim.fn.mkdir(scratch .. "/modules/.git")
press(":cd ..<CR>:edit queue/queues.yaml<CR>")
expect("attachment", "queues.yaml has 0 of 1 servers")

press(":edit queue/boot.tftpl<CR>")
expect("attachment", "boot.tftpl has 1 of 2 servers")
press("fzrb")
expect("problems", "bone")
press("rz")
expect("problems", "no problems")
press("K")
expect("popup", "north")
press("o${host.}<Left><C-x><C-o>")
expect("menu", "cores")
press("<C-e><Esc>u:edit queue/banner.tpl<CR>")
expect("attachment", "banner.tpl has 1 of 2 servers")
press("o${owner.}<Left><C-x><C-o>")
expect("menu", "pager")

press("<C-e><Esc>u:edit queue/queues.yaml<CR>")
expect("attachment", "queues.yaml has 1 of 2 servers, formatexpr=.")
press(":set filetype=yaml<CR>/30<CR>i-<Esc>")
expect("problems", "-30")
press(":lsp restart<CR>")
expect("client", "client 3.")
expect("problems", "-30")
press("x")
expect("problems", "no problems")

vim.fn.writefile({ ("#"):rep(1024 * 1024) }, scratch .. "/modules/huge.csv")
for _, path in ipairs({ "huge.csv", "../outside.yaml" }) do
  press(":edit " .. path .. "<CR>")
  expect("attachment", vim.fs.basename(path) .. " has 0 of 2 servers")
end

press(":edit queue/main.tf<CR>:lua vim.lsp.inlay_hint.enable()<CR>")
expect("environments", "dev prod")
press(":TfAnalyzerEnvironment prod<CR>")
expect("hints", '"jobs-prod" in prod')
press(":TfAnalyzerEnvironment!<CR>")
expect("hints", "no name is known")
press(":lua vim.ui.select = function(items, _, choose) choose(items[1], 1) end<CR>:TfAnalyzerEnvironment<CR>")
expect("hints", '"jobs-dev" in dev')
press(":TfAnalyzerEnvironment prd<CR>")
expect("messages", 'no root has the environment "prd"')
press(":edit queue/envs/dev.tfvars<CR>")
expect("filetype", "dev.tfvars")
expect("environments", "dev prod")

press(":edit live/prod/terragrunt.hcl<CR>")
expect("attachment", "terragrunt.hcl has 1 of 2 servers")
press("/product<CR>K")
expect("popup", "What the team sells")
press("o<C-x><C-o>")
expect("menu", "replicas")
press('<C-e>replicas = "many"<Esc>')
expect("problems", "number")

press(":edit stack/main.tfcomponent.hcl<CR>")
expect("attachment", "main.tfcomponent.hcl has 1 of 2 servers")
press("/product<CR>K")
expect("popup", "What the team sells")
press("o<C-x><C-o>")
expect("menu", "replicas")
press('<C-e>replicas = "many"<Esc>')
expect("problems", "number")
press(":write<CR>")
expect("disk", "product  = var.product")

press(":edit stack/main.tfdeploy.hcl<CR>")
expect("attachment", "main.tfdeploy.hcl has 1 of 2 servers")
press("/product<CR><C-]>")
expect("line", 'variable "product"')

press(":edit search/find.tfquery.hcl<CR>")
expect("attachment", "find.tfquery.hcl has 1 of 2 servers")
press("/most<CR>K")
expect("popup", "How many to find")

press(":edit search/main.tf.json<CR>")
expect("attachment", "main.tf.json has 1 of 2 servers")
press("/most}<CR>cw<C-x><C-o>")
expect("menu", "most")
press("<C-e><Esc>u")

-- Terraform's formatter would also quote the label and unwrap the string.
vim.fn.writefile({ "variable image {", 'default="${local.image}"', "}" }, scratch .. "/modules/image.pkr.hcl")
press(":edit image.pkr.hcl<CR>")
expect("attachment", "image.pkr.hcl has 1 of 2 servers")
press(":write<CR>")
expect("disk", 'variable image {\n  default = "${local.image}"\n}')

vim.fn.jobstop(editor)
