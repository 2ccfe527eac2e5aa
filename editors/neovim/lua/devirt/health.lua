-- :checkhealth devirt

local server = require('devirt.server')

local M = {}

local function check_program()
  vim.health.start('Server')
  local program = server.program()
  if not program then
    return vim.health.info('It is started by a function in your configuration')
  elseif not server.is_installed() then
    return vim.health.error(('`%s` was not found'):format(program), {
      "Run `cargo build --release` in the plugin's folder, or put a release of devirt on PATH",
      "Or name it: `vim.lsp.config('devirt', { cmd = { '/path/to/devirt', 'lsp' } })`",
    })
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(10000)
  if result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout or ''), vim.fn.exepath(program)))
  else
    vim.health.error(('`%s --version` failed: %s'):format(program, result.stderr))
  end
end

local function check_projects()
  vim.health.start('Projects')
  if vim.lsp.get_clients({ name = 'devirt' })[1] == nil then
    return vim.health.info('None is open. The server starts with the first C++ or Java file')
  end
  for root, status in vim.spairs(server.statuses) do
    if status.state == 'failed' then
      vim.health.error(('%s: %s'):format(root, status.detail))
    else
      vim.health.ok(('%s: %s'):format(root, status.state == 'ready' and status.detail or status.state))
    end
    for _, notice in ipairs(status.notices) do
      vim.health.warn(notice)
    end
  end
  if not require('devirt.hints').is_enabled() then
    vim.health.info('Hints are off. `:Devirt hints` turns them on')
  end
end

function M.check()
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('devirt needs Neovim 0.11 or later')
  end
  check_program()
  check_projects()
end

return M
