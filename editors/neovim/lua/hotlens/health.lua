-- :checkhealth hotlens
local server = require("hotlens.server")

local M = {}

local function check_folder(folder)
  vim.health.start(vim.uri_to_fname(folder.uri))
  if folder.error then
    vim.health[folder.state == "empty" and "info" or "error"](folder.error.message, folder.error.cure)
  elseif folder.summary then
    vim.health.ok(folder.summary.title)
  end
  for _, warning in ipairs(folder.warnings) do
    vim.health.warn(warning.message, warning.cure)
  end
end

local function check_client(client)
  local status, doctor = server.ask(client, "hotlens/status"), server.ask(client, "hotlens/doctor")
  if not (status and doctor) then
    return vim.health.error("The server does not answer.", "Run :Hotlens restart")
  end
  vim.iter(status.folders):each(check_folder)
  vim.health.info(doctor.text)
end

function M.check()
  vim.health.start("Server")
  local program = server.options.cmd[1]
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. " was not found.", "Put it on PATH, or give its path as `cmd` to setup().")
  end
  vim.health.ok(vim.fn.exepath(program))
  if server.failure then
    vim.health.error(server.failure)
  elseif not server.client() then
    vim.health.info('Not running. It starts with the first source file after require("hotlens").setup().')
  end
  vim.iter(server.clients()):each(check_client)
end

return M
