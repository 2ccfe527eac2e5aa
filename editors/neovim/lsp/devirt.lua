-- How Neovim starts the server. vim.lsp.config('devirt', {...}) overrides any of it.

local server = require('devirt.server')

---@type vim.lsp.Config
return {
  cmd = { server.default_program(), 'lsp' },
  filetypes = { 'cpp', 'java' },
  -- With no root the server finds each file's project by its build files.
  root_dir = function(buffer, start)
    start(vim.fs.root(buffer, function(name)
      return name == 'devirt.toml' or name == '.git' or name == '.hg' or name == '.jj' or name == '.svn'
    end))
  end,
  capabilities = { experimental = { devirtStatus = true } },
  -- Neovim's own hints keep one version for all servers, so a fast server would hide those of a slow one.
  on_init = function(client)
    client.server_capabilities.inlayHintProvider = nil
  end,
  handlers = {
    ['workspace/inlayHint/refresh'] = function(_, _, context)
      require('devirt.hints').refresh(context.client_id)
      return vim.NIL
    end,
    ['devirt/status'] = function(_, status)
      server.record_status(status)
    end,
    ['window/showMessage'] = function(_, params)
      server.show_message(params)
    end,
  },
  commands = {
    ['devirt.listRelated'] = function(command, context)
      require('devirt.places').list(context.bufnr, command.title, command.arguments or {})
    end,
  },
}
