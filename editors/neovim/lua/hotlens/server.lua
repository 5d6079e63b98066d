-- Runs the server, which finds each file's project, and says once when it is missing or has crashed.
local M = {}

---@type hotlens.Options
M.options = {
  cmd = { "hotlens", "serve" },
  filetypes = { "c", "cpp", "cuda", "objc", "objcpp", "rust", "go", "zig", "fdata", "preagg" },
  settings = {},
}

--- Why no server is started until the user asks for a restart.
---@type string?
M.failure = nil

--- The status of each folder, as the server last sent it.
M.folders = {}

--- The paths of the profiles that the server has found, as a set.
local profiles = {}

local function announce()
  vim.api.nvim_exec_autocmds("User", { pattern = "HotlensUpdate", modeline = false })
end

local function fail(message)
  M.failure = message
  vim.notify(message, vim.log.levels.ERROR)
  announce()
end

function M.did_reload(failure, status)
  if failure then
    return vim.notify(failure.message, vim.log.levels.WARN)
  end
  M.folders = status.folders
  for _, folder in ipairs(M.folders) do
    for _, group in ipairs({ { paths = folder.profiles }, unpack(folder.offers) }) do
      for _, path in ipairs(group.paths) do
        profiles[path] = true
      end
    end
  end
  M.attach_all()
  announce()
end

--- Starts the process, and takes over from Neovim the report of a crash, to add the cure.
local function spawn(dispatchers)
  local function on_exit(code, signal)
    dispatchers.on_exit(0, 0)
    local terminated = 15
    if code ~= 0 or (signal ~= 0 and signal ~= terminated) then
      local how = signal ~= 0 and "signal " .. signal or "exit status " .. code
      vim.schedule(function()
        fail(("hotlens: the server stopped (%s). Run :Hotlens restart"):format(how))
      end)
    end
  end
  return vim.lsp.rpc.start(M.options.cmd, vim.tbl_extend("force", dispatchers, { on_exit = on_exit }))
end

local function is_served(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  local is_file = vim.bo[buffer].buftype == "" and path ~= ""
  return profiles[path] or (is_file and vim.list_contains(M.options.filetypes, vim.bo[buffer].filetype))
end

function M.attach(buffer)
  if M.failure or not is_served(buffer) then
    return
  end
  if vim.fn.executable(M.options.cmd[1]) == 0 then
    return fail(("hotlens: %s was not found. Install it, then run :Hotlens restart"):format(M.options.cmd[1]))
  end
  -- Hints would repeat the counts that this plugin draws.
  local settings = vim.tbl_extend("keep", M.options.settings, { inlayHints = false })
  -- After a restart, the server goes on with what the user had chosen.
  local selections = vim.tbl_map(function(folder)
    return { folder = folder.uri, selection = folder.selection }
  end, M.folders)
  vim.lsp.start({
    name = "hotlens",
    cmd = spawn,
    capabilities = { experimental = { hotlens = { inlinedLenses = true, assemblyLenses = true } } },
    init_options = { selections = selections },
    settings = { hotlens = settings },
    handlers = { ["hotlens/didReload"] = M.did_reload },
  }, { bufnr = buffer })
end

function M.attach_all()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and not M.client(buffer) then
      M.attach(buffer)
    end
  end
end

--- The running servers, or those of one buffer.
---@return vim.lsp.Client[]
function M.clients(buffer)
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = "hotlens", bufnr = buffer }))
end

---@return vim.lsp.Client?
function M.client(buffer)
  return M.clients(buffer)[1]
end

--- Asks a server and waits; nil if it does not answer.
function M.ask(client, method, params)
  local reply = client:request_sync(method, params or vim.empty_dict(), 5000)
  return reply and reply.result
end

function M.restart()
  for _, client in ipairs(M.clients()) do
    client:stop(true)
  end
  M.failure = nil
  M.attach_all()
end

return M
