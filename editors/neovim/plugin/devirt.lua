-- Turns the server on for C++ and Java, and defines :Devirt. The rest is loaded when it is needed.

if vim.g.loaded_devirt then
  return
end
vim.g.loaded_devirt = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('devirt needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.api.nvim_set_hl(0, 'DevirtHint', { link = 'LspInlayHint', default = true })

vim.api.nvim_create_user_command('Devirt', function(command)
  require('devirt').run(command.args)
end, {
  nargs = 1,
  desc = 'Virtual calls: see :help devirt',
  complete = function(typed)
    return require('devirt').complete(typed)
  end,
})

local group = vim.api.nvim_create_augroup('devirt', {})

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'devirt' then
      require('devirt.hints').attach(client, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = { 'cpp', 'java' },
  once = true,
  callback = function()
    if not require('devirt.server').is_installed() then
      vim.notify('devirt is not installed: see :checkhealth devirt', vim.log.levels.WARN)
    end
  end,
})

vim.lsp.enable('devirt')
