-- The subcommands of :Hotlens.
local assembly = require("hotlens.assembly")
local heat = require("hotlens.heat")
local record = require("hotlens.record")
local server = require("hotlens.server")

local M = {}

local function with_client(action)
  return function(argument)
    local client = server.client()
    if not client then
      return vim.notify(
        server.failure or "hotlens: no server is running. Open a source file first",
        vim.log.levels.WARN
      )
    end
    action(client, argument)
  end
end

local function quickfix_item(location, text)
  return {
    filename = location and vim.uri_to_fname(location.uri),
    lnum = location and location.range.start.line + 1,
    text = text,
  }
end

local function open_list(title, items, if_empty)
  if #items == 0 then
    return vim.notify("hotlens: " .. if_empty, vim.log.levels.WARN)
  end
  vim.fn.setqflist({}, " ", { title = title, items = items })
  vim.cmd.copen()
end

local function list(kind)
  return with_client(function(client)
    local hotspots = server.ask(client, "hotlens/hotspots", { folder = vim.uri_from_bufnr(0), cost = "selected" }) or {}
    local items = vim.tbl_map(function(hot)
      return quickfix_item(hot.location, hot.row)
    end, vim.list_extend(hotspots[kind] or {}, hotspots.notOwn or {}))
    open_list(("Hottest %s: %s"):format(kind, hotspots.view), items, "no counts. :checkhealth hotlens says why")
  end)
end

--- Lists the callers or callees of the function at the cursor. Each row leads to the line that makes the call.
local function calls(title, method)
  return with_client(function(client)
    local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
    local item = (server.ask(client, "textDocument/prepareCallHierarchy", position) or {})[1]
    local items = vim.tbl_map(function(call)
      local other, range = call.from or call.to, call.fromRanges[1]
      local location = range and { uri = (call.from or item).uri, range = range } or other
      return quickfix_item(location, other.name .. "  " .. other.detail)
    end, item and server.ask(client, method, { item = item }) or {})
    open_list(item and title .. item.name, items, "the profile has no such calls here")
  end)
end

local function amend(client, selection, folder)
  client:request(
    "hotlens/select",
    { folder = folder or vim.uri_from_bufnr(0), selection = selection },
    server.did_reload
  )
end

--- With no argument, the choice is left to the settings again.
local function choose(key, convert)
  return with_client(function(client, argument)
    amend(client, { [key] = argument == "" and vim.NIL or convert(argument) })
  end)
end

--- With no argument, the user picks one of the server's options.
local function pick(key)
  return with_client(function(client, argument)
    if argument ~= "" then
      return amend(client, { [key] = argument })
    end
    local folder = vim.uri_from_bufnr(0)
    local answer = server.ask(client, "hotlens/options", { folder = folder, key = key, line = vim.fn.line(".") - 1 })
    local function describe(option)
      return option.label .. "  " .. (option.detail or "")
    end
    vim.ui.select(
      answer and answer.options or {},
      { prompt = answer and answer.prompt, format_item = describe },
      function(option)
        return option and amend(client, { [key] = option.value }, folder)
      end
    )
  end)
end

local function profile_path(argument)
  local is_word = argument == "previous" or argument == "none" or argument:find("://")
  return is_word and argument or vim.fn.fnamemodify(argument, ":p")
end

local commands = {
  record = with_client(record.program),
  again = with_client(record.again),
  hotspots = list("lines"),
  functions = list("functions"),
  profile = choose("profiles", function(argument)
    return { profile_path(argument) }
  end),
  baseline = choose("baseline", profile_path),
  metric = choose("metric", tostring),
  cost = pick("cost"),
  thread = pick("thread"),
  process = pick("process"),
  label = pick("label"),
  time = pick("time"),
  focus = pick("focus"),
  unfilter = with_client(function(client)
    amend(client, { thread = "", process = "", label = "", time = "", focus = "" })
  end),
  callers = calls("Callers of ", "callHierarchy/incomingCalls"),
  callees = calls("Callees of ", "callHierarchy/outgoingCalls"),
  assembly = with_client(function(client)
    assembly.show(client, vim.uri_from_bufnr(0), vim.fn.line(".") - 1)
  end),
  reload = with_client(function(client)
    server.ask(client, "hotlens/reload")
  end),
  restart = server.restart,
  toggle = heat.toggle,
}

local names = vim.fn.sort(vim.tbl_keys(commands))

function M.run(words)
  local name, argument = vim.trim(words):match("^(%S+)%s*(.*)$")
  if not commands[name] then
    return vim.notify(("hotlens: no command %s. Try %s"):format(name, table.concat(names, ", ")), vim.log.levels.ERROR)
  end
  commands[name](argument)
end

function M.complete(lead, line)
  local name = line:match("^%s*%S+%s+(%S+)%s")
  if name then
    return (name == "record" or name == "profile" or name == "baseline") and vim.fn.getcompletion(lead, "file") or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, names)
end

return M
