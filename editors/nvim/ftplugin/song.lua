vim.bo.commentstring = '# %s'
vim.bo.comments = 'b:#'
-- F#4 is one word.
vim.opt_local.iskeyword:append('#')
-- One line is one statement, so only comments may be wrapped, and none goes on by itself.
vim.opt_local.formatoptions:remove({ 't', 'r', 'o' })
-- Indents mean nothing in a song.
vim.bo.autoindent = false
vim.bo.smartindent = false
-- A menu that opens must insert nothing until it is asked to.
vim.bo.completeopt = vim.go.completeopt
vim.opt_local.completeopt:append({ 'menuone', 'noselect' })
-- Hints make a line of notes half as long again.
vim.wo[0][0].wrap = true

vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword< formatoptions<'
  .. ' autoindent< smartindent< completeopt< wrap<'
