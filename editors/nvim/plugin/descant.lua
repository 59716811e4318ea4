if vim.g.loaded_descant then
  return
end
vim.g.loaded_descant = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('Descant needs Neovim 0.11 or later for its language server.', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Descant', function(call)
  require('descant.commands').run(call.args, call.bang)
end, {
  desc = 'Work on the song with Descant: see :help :Descant',
  nargs = '+',
  bang = true,
  bar = true,
  complete = function(typed, line, cursor)
    return require('descant.commands').complete(typed, line:sub(1, cursor))
  end,
})

local group = vim.api.nvim_create_augroup('descant', {})

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'descant' then
      require('descant.display').attach(event.buf)
      -- Without this Neovim expands no snippet. Only a buffer's first call sets its options, so
      -- the user's own goes first.
      vim.schedule(function()
        if vim.lsp.buf_is_attached(event.buf, client.id) then
          vim.lsp.completion.enable(true, client.id, event.buf)
        end
      end)
    end
  end,
})

if vim.g.descant_lsp ~= false then
  vim.lsp.enable('descant')
  -- Neovim only writes a missing program to its log.
  vim.api.nvim_create_autocmd('FileType', {
    group = group,
    pattern = 'song',
    callback = function()
      local problem = require('descant.server').problem()
      if problem then
        vim.notify_once(problem, vim.log.levels.WARN)
      end
    end,
  })
end
