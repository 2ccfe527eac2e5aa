-- Puts targets, subclasses, overrides, calls and findings in the quickfix list.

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

--- Those of the whole project, the gravest first.
function M.list_findings()
  local buffer = vim.api.nvim_get_current_buf()
  server.execute(buffer, 'devirt.listFindings', { vim.uri_from_bufnr(buffer) }, function(files, client)
    local by_severity = { {}, {}, {}, {} }
    for _, file in ipairs(files) do
      local locations = vim.tbl_map(function(diagnostic)
        return { uri = file.uri, range = diagnostic.range, diagnostic = diagnostic }
      end, file.diagnostics)
      for _, item in ipairs(vim.lsp.util.locations_to_items(locations, client.offset_encoding)) do
        local diagnostic = item.user_data.diagnostic
        item.text = ('%s [%s]'):format(diagnostic.message:match('[^\n]*'), diagnostic.code)
        item.type = ({ 'E', 'W', 'I', 'N' })[diagnostic.severity]
        table.insert(by_severity[diagnostic.severity], item)
      end
    end
    local items = vim.iter(by_severity):flatten():totable()
    if #items == 0 then
      return vim.notify('devirt: no findings in this project')
    end
    vim.fn.setqflist({}, ' ', { title = 'devirt: findings', items = items })
    vim.cmd('botright copen')
  end)
end

return M
