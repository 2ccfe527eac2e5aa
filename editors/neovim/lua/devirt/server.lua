-- Finds the server, asks it, and keeps what it says of itself.

local M = {}

---@class devirt.Status
---@field root string
---@field state 'indexing'|'ready'|'failed'|'closed'
---@field detail string
---@field notices string[]

--- By the root of each project.
---@type table<string, devirt.Status>
M.statuses = {}

--- The one that the plugin manager has built in this clone, or else the one on PATH.
---@return string
function M.default_program()
  local repository = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h:h')
  local built = vim.fn.exepath(repository .. '/target/release/devirt')
  return built ~= '' and built or 'devirt'
end

--- Nil where the user starts the server with a function.
---@return string?
function M.program()
  local command = vim.lsp.config.devirt.cmd
  return type(command) == 'table' and command[1] or nil
end

---@return boolean
function M.is_installed()
  local program = M.program()
  return not program or vim.fn.executable(program) == 1
end

--- Runs one of the server's commands for a buffer, and reports a failure.
---@param buffer integer
---@param command string
---@param arguments lsp.LSPAny[]
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.execute(buffer, command, arguments, on_result)
  local client = M.client(buffer)
  if not client then
    return
  end
  client:request('workspace/executeCommand', { command = command, arguments = arguments }, function(failure, result)
    if failure then
      vim.notify('devirt: ' .. failure.message, vim.log.levels.ERROR)
    else
      on_result(result, client)
    end
  end, buffer)
end

--- Tells the user if there is none.
---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  local client = vim.lsp.get_clients({ name = 'devirt', bufnr = buffer })[1]
  if not client then
    vim.notify('devirt is not attached to this buffer: see :checkhealth devirt', vim.log.levels.WARN)
  end
  return client
end

---@param status devirt.Status
function M.record_status(status)
  M.statuses[status.root] = status.state ~= 'closed' and status or nil
end

--- A notice is cut to one line, as a longer one would stop the user with a prompt.
---@param params lsp.ShowMessageParams
function M.show_message(params)
  local message, suffix = params.message, '… (:checkhealth devirt)'
  if params.type == vim.lsp.protocol.MessageType.Error then
    vim.notify(message, vim.log.levels.ERROR)
  elseif vim.fn.strdisplaywidth(message) < vim.v.echospace then
    vim.notify(message)
  else
    vim.notify(vim.fn.strcharpart(message, 0, vim.v.echospace - #suffix) .. suffix)
  end
end

return M
