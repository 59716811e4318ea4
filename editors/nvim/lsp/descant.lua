---@type vim.lsp.Config
return {
  cmd = { 'descant', 'lsp', '--stdio' },
  filetypes = { 'song' },
  root_markers = { '.git' },
  capabilities = {
    experimental = { descantReopens = true },
    -- Neovim can, but does not say so. An edit then names the version of the text that it is for.
    workspace = { workspaceEdit = { documentChanges = true } },
  },
  commands = {
    ['descant.reopenInEncoding'] = function(command)
      require('descant.reopen').reopen(unpack(command.arguments))
    end,
  },
  handlers = require('descant.handlers'),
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
