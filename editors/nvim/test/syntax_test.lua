-- The file type and its highlighting, with no server.
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local t = dofile(here .. '/harness.lua')

vim.lsp.enable('descant', false)
vim.cmd.edit(vim.fn.tempname() .. '.song')

--- Each pair is a piece of the line, left to right, and the group that all of it must have.
local function check(line, ...)
  local pieces = { ... }
  t.step(line, function()
    vim.api.nvim_buf_set_lines(0, 0, -1, true, { 'lead: C4{phonemes="left open', line })
    local from = 1
    for at = 1, #pieces, 2 do
      local first, last = line:find(pieces[at], from, true)
      for column = first, last do
        local group = vim.fn.synIDattr(vim.fn.synID(2, column, true), 'name')
        t.equal({ pieces[at], group }, { pieces[at], 'song' .. pieces[at + 1] })
      end
      from = last + 1
    end
  end)
end

t.step('a .song file has its file type and comment style', function()
  t.equal({ vim.bo.filetype, vim.bo.commentstring }, { 'song', '# %s' })
end)

check('lead@3: ... F#4:1.5 | r', 'lead@3', 'Voice', '...', 'Pickup', 'F#4', 'Note', ':1.5', 'Length')
check("lead: #4 b7 1' - # why", '#4', 'Note', 'b7', 'Note', "1'", 'Note', '-', 'Rest', '# why', 'Comment')
check('lead: (A4=riv- B4=空(そら)) $hook', 'riv-', 'Attached', '空(そら)', 'Attached', '$hook', 'Phrase')
check('lead: G4{vibrato=1.2 phonemes="a # b"} A4', 'vibrato', 'Option', '1.2', 'OptionValue', '"a # b"', 'String', 'A4', 'Note')
check('主旋律：　C♯4：2　｜', '主旋律', 'Voice', 'C♯4', 'Note', '：2', 'Length', '｜', 'Bar')
check('alto: follow lead 3rd below # why', 'follow', 'Harmony', 'lead', 'Source', '3rd', 'Harmony', '# why', 'Comment')
check('lead.tension: 0:8 -0.6', 'lead.tension', 'Voice', ':8', 'Length', '-0.6', 'Number')
check('alto lyrics: A4 _ きょう | "do!"', 'lyrics', 'Keyword', 'A4', 'Lyric', '_', 'LyricMark', 'きょう', 'Lyric', '"do!"', 'String')
check('Chords: D/F#:3 | % bVII', 'Chords', 'Keyword', 'D/F#', 'Chord', ':3', 'Length', '%', 'NoChord', 'bVII', 'Chord')
check('except lead@2.3+.5 2nd time: D5=day -> :2 @2.4', 'except', 'Keyword', 'lead', 'Declared', '@2.3+.5 2nd time', 'Position', 'D5', 'Note', 'day', 'Attached', '->', 'Arrow', ':2', 'Length', '@2.4', 'Position')
check('except@2: C4', 'except@2', 'Voice', 'C4', 'Note')
check('phrase hook: G4', 'phrase', 'Keyword', 'hook', 'Declared', 'G4', 'Note')
check('voice lead: "Teto" english', 'voice', 'Keyword', 'lead', 'Declared', '"Teto"', 'String', 'english', 'Word')
check('[Verse 2] like Verse 1 x2', '[Verse 2]', 'Section', 'like', 'Like', 'x2', 'Times')
check('title: Song #9 # draft', '#9', 'Text', '# draft', 'Comment')
check('key: F# minor', 'F#', 'Word', 'minor', 'Word')
check('lead@2.4+.5-6: G4 ~A4:2 B4=read[r eh d]', 'lead@2.4+.5-6', 'Voice', '~', 'Slur', 'A4', 'Note', 'read', 'Attached', '[r eh d]', 'Phonemes')
check('lyrics: May-&be な~い read[r eh d] shine{language=english} [oh] {my} R&B', 'May-', 'Lyric', '&', 'LyricMark', '~', 'LyricMark', '[r eh d]', 'Phonemes', 'language', 'Option', 'english', 'OptionValue', '[oh]', 'Lyric', '{my}', 'Lyric', 'R&B', 'Lyric')
check('say Teto: t eh t ow # why', 'say', 'Keyword', 'Teto', 'Said', 'eh', 'SaidPhonemes', '# why', 'Comment')
check('alto dynamics@3-4: ... pp | <:2 f', 'dynamics', 'Keyword', '...', 'Pickup', 'pp', 'Dynamic', '<', 'Dynamic', ':2', 'Length')
check('double@1-4: follow lead unison {expression delay=15ms}', 'unison', 'Harmony', 'expression', 'Option', '15ms', 'OptionValue')
check('[Tag] like Chorus@5-8 x2', 'like', 'Like', '@5-8', 'Range', 'x2', 'Times')
check('lead.loudness: ... -6 | 0', '...', 'Pickup', '-6', 'Number')
check('language: english', 'language', 'Keyword', 'english', 'Word')
check('#lead: C4', '#lead: C4', 'LineComment')

t.step('every terminal of song.lark is coloured', function()
  local printed = vim.system({ 'python', here .. '/../../samples.py' }):wait()
  assert(printed.code == 0, printed.stderr)
  local samples, wrong = vim.json.decode(printed.stdout), {}
  for _, sample in ipairs(samples) do
    local line = sample.before .. sample.token .. sample.after
    vim.api.nvim_buf_set_lines(0, 0, -1, true, { line })
    -- Or Neovim goes on from where it had got to in the line before.
    vim.fn.synID(1, 1, true)
    for column = #sample.before + 1, #sample.before + #sample.token do
      local group = vim.fn.synIDattr(vim.fn.synID(1, column, true), 'name'):gsub('^song', '')
      if line:sub(column, column) ~= ' ' and not vim.list_contains(sample.groups, group) then
        table.insert(wrong, sample.terminal .. ' in ' .. line)
        break
      end
    end
  end
  assert(#samples > 0)
  t.equal(wrong, {})
end)
