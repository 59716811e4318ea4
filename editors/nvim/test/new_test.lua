-- :Descant new, with the real program, which must be on the PATH.
local t = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local folder = vim.fn.tempname() .. '/私の songs'
vim.fn.mkdir(folder, 'p')
vim.fn.chdir(folder)

local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

t.step('a new song is opened, and builds', function()
  vim.cmd('Descant new 朝 の歌 100%')
  t.equal(vim.api.nvim_buf_get_name(0), folder .. '/朝 の歌 100%.song')
  t.equal(vim.fn.getline(1), 'title: 朝 の歌 100%')
  t.eventually('the server', function()
    return vim.lsp.get_clients({ name = 'descant', bufnr = 0 })[1]
  end)
  vim.cmd('Descant build')
  t.eventually('the project', function()
    return vim.uv.fs_stat(folder .. '/朝 の歌 100%.svp')
  end)
end)

t.step('a missing name is asked for', function()
  vim.ui.input = function(_, answer)
    answer('-second.song')
  end
  vim.cmd('Descant new')
  t.equal(vim.api.nvim_buf_get_name(0), folder .. '/-second.song')
end)

t.step('a song that is there already is left as it is', function()
  vim.fn.writefile({ 'lead: C4:4' }, 'mine.song')
  vim.cmd('Descant new mine')
  t.equal(notices[#notices], ('No song was made: %s/mine.song exists already.'):format(folder))
  t.equal(vim.fn.readfile('mine.song'), { 'lead: C4:4' })
end)
