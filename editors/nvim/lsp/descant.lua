---@type vim.lsp.Config
return {
  cmd = { 'descant', 'lsp', '--stdio' },
  filetypes = { 'song' },
  root_markers = { '.git' },
  capabilities = { experimental = { descantReopens = true } },
  commands = {
    ['descant.reopenInEncoding'] = function(command)
      require('descant.reopen').reopen(unpack(command.arguments))
    end,
  },
  settings = {
    descant = {
      inlayHints = { barNumbers = true, syllables = true, beatsLeft = true },
      buildOnSave = false,
    },
  },
  -- So that the server has the user's settings before its first answer.
  before_init = function(params, config)
    params.initializationOptions = config.init_options or config.settings.descant
  end,
}
