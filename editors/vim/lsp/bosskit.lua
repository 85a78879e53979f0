-- For Neovim 0.11 and later: vim.lsp.enable("bosskit") reads this.
return {
  cmd = { "bosskit", "lsp" },
  filetypes = { "boss" },
  root_markers = { ".git" },
  commands = {
    -- The action "Watch the replay", on a softlock.
    ---@param command { arguments: { program: string, replay: string }[] }
    ["bosskit.play"] = function(command)
      local launch = command.arguments[1]
      vim.system({ "bosskit", "play", launch.program, "--replay", launch.replay })
    end,
  },
}
