local NAME = "tf_analyzer"

-- The endings of the tables and templates that a module may read.
local DATA_ENDINGS = { "yaml", "yml", "json", "csv", "tftpl", "tpl", "tmpl" }
-- Those that are surely Terraform's.
local OWN_ENDINGS = { ".tftpl", ".tf.json", ".tofu.json", ".tfvars.json" }
-- The server reads no larger file.
local MAX_DATA_BYTES = 1024 * 1024
local STATUS_TIMEOUT_MILLISECONDS = 1000

-- Neovim takes an empty .tf file for TinyFugue, and does not know the other names as Terraform.
vim.filetype.add({
  extension = { tf = "terraform", tofu = "terraform" },
  pattern = {
    [".*%.tftest%.hcl"] = "terraform",
    [".*%.tofutest%.hcl"] = "terraform",
    [".*%.tfmock%.hcl"] = "terraform",
    [".*%.tfcomponent%.hcl"] = "terraform",
    [".*%.tfstack%.hcl"] = "terraform",
    [".*%.tfdeploy%.hcl"] = "terraform",
    [".*%.tfquery%.hcl"] = "terraform",
  },
})

vim.lsp.enable(NAME)

local function is_data(buffer)
  return vim.api.nvim_buf_is_loaded(buffer)
    and vim.bo[buffer].buftype == ""
    and vim.list_contains(DATA_ENDINGS, vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":e"))
    and vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer)) <= MAX_DATA_BYTES
end

-- A data file joins a server that already runs for its folder. Only one that is surely Terraform's starts one.
local function attach_data(buffer)
  if not is_data(buffer) or #vim.lsp.get_clients({ name = NAME, bufnr = buffer }) > 0 then
    return
  end
  local path = vim.api.nvim_buf_get_name(buffer)
  for _, client in ipairs(vim.lsp.get_clients({ name = NAME })) do
    if client.root_dir and not client:is_stopped() and vim.fs.relpath(client.root_dir, path) then
      vim.lsp.buf_attach_client(buffer, client.id)
      return
    end
  end
  local is_own = vim.iter(OWN_ENDINGS):any(function(ending)
    return vim.endswith(path, ending)
  end)
  -- Neovim before 0.11.2 cannot say whether a server is enabled.
  if is_own and (not vim.lsp.is_enabled or vim.lsp.is_enabled(NAME)) then
    local config = vim.deepcopy(vim.lsp.config[NAME])
    if type(config.root_dir) ~= "string" then
      config.root_dir = vim.fs.root(buffer, config.root_markers)
    end
    vim.lsp.start(config, { bufnr = buffer })
  end
end

local group = vim.api.nvim_create_augroup(NAME, {})

-- Whenever a filetype is set, Neovim detaches the servers that do not list it. This handler comes after that
-- one, and must not be deferred: after an edit with no server attached, Neovim reports no more of the buffer's edits.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "FileType" }, {
  group = group,
  callback = function(event)
    attach_data(event.buf)
  end,
})

-- Data files may have been opened before the server started.
local known_clients = {}
vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = vim.schedule_wrap(function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == NAME and not known_clients[client.id] then
      known_clients[client.id] = true
      vim.iter(vim.api.nvim_list_bufs()):each(attach_data)
    end
  end),
})

local function environments_of(client, buffer)
  local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  local answer = client:request_sync("tf-analyzer/status", params, STATUS_TIMEOUT_MILLISECONDS, buffer)
  return answer and type(answer.result) == "table" and answer.result.environments or {}
end

-- The current file may be a table or a value file, whose folder has none. Another open file then stands in.
local function nearest_environments(client)
  local environments = environments_of(client, vim.api.nvim_get_current_buf())
  for _, buffer in ipairs(vim.tbl_keys(client.attached_buffers)) do
    if #environments == 0 and not is_data(buffer) then
      environments = environments_of(client, buffer)
    end
  end
  return environments
end

local function complete_environment(typed)
  local client = vim.lsp.get_clients({ name = NAME, bufnr = 0 })[1]
  local names = {}
  for _, environment in ipairs(client and nearest_environments(client) or {}) do
    if vim.startswith(environment.name, typed) then
      table.insert(names, environment.name)
    end
  end
  return names
end

local function choose_environment(command)
  local client = vim.lsp.get_clients({ name = NAME, bufnr = 0 })[1]
  if not client then
    return vim.notify("tf-analyzer is not attached to this buffer", vim.log.levels.WARN)
  end
  local arguments = command.bang and { vim.NIL } or command.fargs
  client:exec_cmd({ command = "tf-analyzer.selectEnvironment", arguments = arguments }, nil, function(failure)
    if failure then
      vim.notify(failure.message, vim.log.levels.ERROR)
    end
  end)
end

vim.api.nvim_create_user_command("TfAnalyzerEnvironment", choose_environment, {
  desc = "Choose the environment that inlay hints follow, or none with !",
  nargs = "?",
  bang = true,
  complete = complete_environment,
})
