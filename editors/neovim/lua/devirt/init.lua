-- What :Devirt can do. Each of these can also be mapped to a key.

local hints = require('devirt.hints')
local places = require('devirt.places')
local server = require('devirt.server')

local M = {}

local SUBCOMMANDS = { 'targets', 'calls', 'findings', 'fix', 'hints', 'report', 'restart', 'log' }

function M.targets()
  places.list_at_cursor('targets', 'implementations')
end

function M.calls()
  places.list_at_cursor('virtual calls', 'calls')
end

function M.findings()
  places.list_findings()
end

function M.fix()
  local buffer = vim.api.nvim_get_current_buf()
  server.execute(buffer, 'devirt.applySafeFixes', { vim.uri_from_bufnr(buffer) }, function(is_applied)
    if not is_applied then
      vim.notify('devirt: no safe fix in this file')
    end
  end)
end

function M.hints()
  vim.g.devirt_hints = not hints.is_enabled()
  hints.refresh()
end

function M.report()
  local buffer = vim.api.nvim_get_current_buf()
  server.execute(buffer, 'devirt.writeReport', { vim.uri_from_bufnr(buffer) }, function(uri)
    local path = vim.uri_to_fname(uri)
    vim.notify('devirt: wrote ' .. path)
    vim.ui.open(path)
  end)
end

function M.restart()
  local clients = vim.lsp.get_clients({ name = 'devirt' })
  local buffers = { vim.api.nvim_get_current_buf() }
  for _, client in ipairs(clients) do
    vim.list_extend(buffers, vim.tbl_keys(client.attached_buffers))
    client:stop()
  end
  vim.wait(2000, function()
    return not vim.iter(clients):any(function(client)
      return vim.lsp.get_client_by_id(client.id) ~= nil
    end)
  end)
  server.statuses = {}
  for _, buffer in ipairs(buffers) do
    vim.api.nvim_exec_autocmds('FileType', { group = 'nvim.lsp.enable', buffer = buffer })
  end
end

function M.log()
  vim.cmd.tabedit(vim.fn.fnameescape(vim.lsp.log.get_filename()))
end

---@param name string
function M.run(name)
  if vim.list_contains(SUBCOMMANDS, name) then
    M[name]()
  else
    vim.notify(':Devirt takes one of ' .. table.concat(SUBCOMMANDS, ', '), vim.log.levels.ERROR)
  end
end

---@param typed string
---@return string[]
function M.complete(typed)
  return vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, SUBCOMMANDS)
end

return M
