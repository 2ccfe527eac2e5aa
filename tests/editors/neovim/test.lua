-- Loads the plugin as a plugin manager would, and reads the screen while it edits beside real clangd.

local repository = vim.fn.getcwd()
local project = vim.fn.tempname() .. ' é'
vim.fn.system({ 'cp', '-r', repository .. '/tests/editors/project', project })
vim.o.columns = 200
vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/devirt.lua')
vim.lsp.config('devirt', { cmd = { vim.env.DEVIRT, 'lsp' } })
vim.lsp.config('clangd', { cmd = { 'clangd-19' }, filetypes = { 'cpp' }, root_dir = project })
vim.lsp.enable('clangd')
vim.lsp.inlay_hint.enable()

local function screen()
  vim.cmd('redraw!')
  local cells = {}
  for row = 1, vim.o.lines do
    for column = 1, vim.o.columns do
      table.insert(cells, vim.fn.screenstring(row, column))
    end
    table.insert(cells, '\n')
  end
  return (table.concat(cells):gsub(' +\n', '\n'))
end

local function await(what, holds)
  assert(vim.wait(120000, holds, 50), ('never saw %s in\n%s'):format(what, screen()))
end

local function see(text)
  await(text, function()
    return screen():find(text, 1, true) ~= nil
  end)
end

local function edit(name, pattern)
  vim.api.nvim_set_current_buf(vim.fn.bufadd(project .. '/' .. name))
  await('devirt', function()
    return #vim.lsp.get_clients({ bufnr = 0, name = 'devirt' }) == 1
  end)
  assert(not pattern or vim.fn.search(pattern, 'cw') > 0)
end

local function rules()
  local codes = {}
  for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
    codes[#codes + 1] = diagnostic.source == 'devirt' and diagnostic.code or nil
  end
  table.sort(codes)
  return table.concat(codes, ' ')
end

local steps = {}
local function step(name, run)
  table.insert(steps, { name = name, run = run })
end

step('hints stand beside those of clangd, also after an edit', function()
  edit('draw.cpp')
  see('shapes[0]->area() runs Circle;')
  see('rounded(circles: nullptr)')
  vim.api.nvim_buf_set_text(0, 2, 0, 2, 0, { '/* 😀 */ int zero = rounded_too(0); ' })
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { 'int rounded_too(int places);' })
  see('rounded_too(places: 0); int first(Shape** shapes) { return shapes[0]->area() runs Circle; }')
end)

step('an unsaved subclass in another buffer changes the hint', function()
  vim.cmd.split()
  edit('square.cpp')
  local square = 'struct Square : Shape { int area() const override { return 4; } } square;'
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { '#include "shapes.h"', square })
  see('shapes[0]->area() runs Circle or Square;')
  vim.cmd.hide()
end)

step('targets go to the quickfix list', function()
  edit('draw.cpp', [[return \zsshapes]])
  vim.cmd('Devirt targets')
  await('two targets', function()
    return #vim.fn.getqflist() == 2
  end)
  see('square.cpp|2 col 29')
  see('circle.cpp|3 col 13')
  vim.cmd.cclose()
end)

step('so do the findings of files that are not open', function()
  edit('draw.cpp')
  vim.cmd('Devirt findings')
  see('shapes.h|5 col 15-22 warning| `Shape::corners` is never called')
  see('[final-class]')
  vim.cmd.cclose()
end)

step('the code action marks the class final, which the hidden buffer then shows', function()
  edit('shapes.h', 'Circle')
  await('the findings', function()
    return rules() == 'final-class unused-virtual'
  end)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == 'Mark `Circle` final'
    end,
  })
  see('struct Circle final : Shape')
  await('one finding less', function()
    return rules() == 'unused-virtual'
  end)
  edit('draw.cpp')
  see('circles[0]->area() runs Circle (direct);')
end)

step('hints can be turned off and on, and come back after a restart', function()
  vim.cmd('Devirt hints')
  see('shapes[0]->area();')
  vim.cmd('Devirt hints')
  see('shapes[0]->area() runs Circle')
  vim.lsp.config('devirt', { settings = { devirt = { world = 'open' } } })
  vim.cmd('Devirt restart')
  see('shapes[0]->area() runs Circle or Square?;')
end)

step('the health check and the help are there', function()
  vim.cmd('checkhealth devirt')
  see(' at ' .. vim.env.DEVIRT)
  assert(screen():find(' é: %d files'), screen())
  vim.cmd('help :Devirt')
  see(':Devirt targets')
end)

step('stopping the server ends its process and clears its hints', function()
  vim.cmd('tabnew | tabonly')
  edit('draw.cpp')
  local client = vim.lsp.get_clients({ name = 'devirt' })[1]
  client:stop()
  await('its exit', function()
    return vim.lsp.get_client_by_id(client.id) == nil
  end)
  see('shapes[0]->area();')
end)

vim.schedule(function()
  for _, each in ipairs(steps) do
    local has_passed, failure = xpcall(each.run, debug.traceback)
    io.stdout:write(('%s %s: %s\n'):format(has_passed and 'ok' or 'FAILED', tostring(vim.version()), each.name))
    if not has_passed then
      io.stdout:write(failure .. '\n')
      vim.cmd('cquit!')
    end
  end
  vim.cmd('qall!')
end)
