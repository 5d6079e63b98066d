if vim.g.loaded_hotlens then
  return
end
vim.g.loaded_hotlens = true

vim.filetype.add({ extension = { fdata = "fdata", preagg = "preagg" } })

vim.api.nvim_create_user_command("Hotlens", function(call)
  require("hotlens.commands").run(call.args)
end, {
  nargs = "+",
  desc = "Profile counts on source lines",
  complete = function(lead, line)
    return require("hotlens.commands").complete(lead, line)
  end,
})
