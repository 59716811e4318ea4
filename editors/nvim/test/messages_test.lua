-- Reopening in another encoding, and transposing, with the real language server.
local t = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local song = vim.fn.tempname() .. '.song'
local text = 'title: 夏の歌\nkey: C\nlead: C4 D4 E4 F4 |\nlyrics: さくらだ\n'
local stored = vim.iconv(text, 'utf-8', 'cp932')
vim.fn.writefile(vim.split(stored, '\n', { trimempty = true }), song)

local function line(number)
  return vim.fn.getline(number)
end

local function choose(title)
  vim.ui.select = function(items, options, chosen)
    chosen(vim.iter(items):find(function(item)
      return options.format_item(item):find(title, 1, true)
    end))
  end
end

t.step('a Shift-JIS song is reopened by its quick fix', function()
  vim.cmd.edit(song)
  t.eventually('the diagnostic', function()
    return vim.diagnostic.get(0)[1]
  end)
  t.equal(vim.diagnostic.get(0)[1].code, 'wrong-encoding')
  choose('Reopen as Shift-JIS')
  vim.lsp.buf.code_action()
  t.eventually('the words', function()
    return line(4) == 'lyrics: さくらだ' and #vim.diagnostic.get(0) == 0
  end)
  t.equal(vim.fn.readblob(song), stored)
end)

t.step('the song goes to any key', function()
  t.eventually('the server', function()
    return vim.lsp.get_clients({ name = 'descant', bufnr = 0 })[1]
  end)
  vim.fn.cursor(3, 8)
  choose('the song to E major')
  vim.cmd('Descant transpose')
  t.eventually('the new key', function()
    return line(2) == 'key: E'
  end)
  t.equal(line(3), 'lead: E4 F#4 G#4 A4 |')
end)
