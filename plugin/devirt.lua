-- Neovim's plugin managers load the top of a repository. The plugin itself is in editors/neovim.

local repository = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
local plugin = repository .. '/editors/neovim'
vim.opt.runtimepath:append(plugin)
dofile(plugin .. '/plugin/devirt.lua')
