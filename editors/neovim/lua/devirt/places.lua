-- Puts targets, subclasses, overrides and calls in the quickfix list.

local server = require('devirt.server')

local M = {}

--- Jumps to the place if there is only one.
---@param buffer integer
---@param title string
---@param arguments lsp.LSPAny[] Those of the server's `devirt.listRelated`
function M.list(buffer, title, arguments)
  server.execute(buffer, 'devirt.listRelated', arguments, function(locations, client)
    if #locations == 0 then
      return vim.notify('devirt: no ' .. title .. ' here')
    end
    local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
    vim.fn.setqflist({}, ' ', { title = 'devirt: ' .. title, items = items })
    vim.cmd(#items == 1 and 'cfirst' or 'botright copen')
  end)
end

---@param title string
---@param relation 'implementations'|'calls'
function M.list_at_cursor(title, relation)
  local buffer = vim.api.nvim_get_current_buf()
  local client = server.client(buffer)
  if client then
    local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
    M.list(buffer, title, { params.textDocument.uri, params.position, relation })
  end
end

return M
