-- Draws the hints in a namespace of their own, apart from those of clangd or jdtls.

local M = {}

local namespace = vim.api.nvim_create_namespace('devirt.hints')

---@class devirt.HintedBuffer
---@field client vim.lsp.Client
---@field request? integer The one that is under way
---@field is_stale boolean It was hidden when its hints changed

---@type table<integer, devirt.HintedBuffer>
local buffers = {}

---@return boolean
function M.is_enabled()
  return vim.g.devirt_hints ~= false and vim.g.devirt_hints ~= 0
end

---@param buffer integer
local function clear(buffer)
  if vim.api.nvim_buf_is_loaded(buffer) then
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
end

---@param hint lsp.InlayHint
---@return string
local function text_of(hint)
  local parts = hint.label --[[@as lsp.InlayHintLabelPart[] ]]
  local text = ''
  for _, part in ipairs(parts) do
    text = text .. part.value
  end
  return text
end

---@param buffer integer
---@param hints lsp.InlayHint[]
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function draw(buffer, hints, encoding)
  clear(buffer)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
  for _, hint in ipairs(hints) do
    local line = lines[hint.position.line + 1]
    if line then
      local column = vim.str_byteindex(line, encoding, hint.position.character, false)
      vim.api.nvim_buf_set_extmark(buffer, namespace, hint.position.line, column, {
        virt_text = { { ' ' }, { text_of(hint), 'DevirtHint' } },
        virt_text_pos = 'inline',
        right_gravity = false,
      })
    end
  end
end

--- The old hints stay until the new ones are there, so that they do not blink.
---@param buffer integer
local function update(buffer)
  local state = buffers[buffer]
  if not state then
    return
  end
  if state.request then
    state.client:cancel_request(state.request)
  end
  state.request = nil
  state.is_stale = #vim.fn.win_findbuf(buffer) == 0
  if not M.is_enabled() then
    return clear(buffer)
  elseif state.is_stale then
    return
  end
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = {
      start = { line = 0, character = 0 },
      ['end'] = { line = vim.api.nvim_buf_line_count(buffer), character = 0 },
    },
  }
  local request ---@type integer?
  ---@type lsp.Handler
  local function on_answer(failure, hints, context)
    if state.request ~= request or buffers[buffer] ~= state then
      return
    end
    state.request = nil
    if not failure and vim.lsp.util.buf_versions[buffer] == context.version then
      draw(buffer, hints or {}, state.client.offset_encoding)
    end
  end
  request = select(2, state.client:request('textDocument/inlayHint', params, on_answer, buffer))
  state.request = request
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  local group = vim.api.nvim_create_augroup('devirt.hints.' .. buffer, {})
  local state = { client = client, is_stale = true }
  buffers[buffer] = state
  ---@param events vim.api.keyset.events|vim.api.keyset.events[]
  ---@param callback fun(data: table)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      buffer = buffer,
      callback = function(event)
        callback(event.data or {})
      end,
    })
  end
  on('LspNotify', function(data)
    local has_new_text = data.method == 'textDocument/didChange' or data.method == 'textDocument/didOpen'
    if data.client_id == client.id and has_new_text then
      update(buffer)
    end
  end)
  on('BufWinEnter', function()
    if state.is_stale then
      update(buffer)
    end
  end)
  on('LspDetach', function(data)
    if data.client_id == client.id then
      buffers[buffer] = nil
      clear(buffer)
      vim.api.nvim_del_augroup_by_id(group)
    end
  end)
  update(buffer)
end

---@param client_id? integer Every client's, if it is left out
function M.refresh(client_id)
  for buffer, state in pairs(buffers) do
    if not client_id or state.client.id == client_id then
      update(buffer)
    end
  end
end

return M
