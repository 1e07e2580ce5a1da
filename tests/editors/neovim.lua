-- Sets Neovim up with the Lua of docs/editor-setup.md, and works on the example as a user would.
local root = arg[1]
local manual = table.concat(vim.fn.readfile(root .. "/docs/editor-setup.md"), "\n")
assert(load(assert(manual:match("```lua\n(.-)```"), "the manual has no Lua")))()

local function expect(what, holds)
  assert(vim.wait(60000, holds, 20), "timed out waiting for " .. what)
  print("ok: " .. what .. "\n")
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function has(text, part)
  return text:find(part, 1, true) ~= nil
end

local function findings()
  local found = vim.tbl_map(function(diagnostic)
    return ("%d:%d %s"):format(diagnostic.lnum + 1, diagnostic.col + 1, diagnostic.code)
  end, vim.diagnostic.get(0))
  table.sort(found)
  return table.concat(found, ", ")
end

vim.fn.writefile(vim.fn.readfile(root .. "/examples/kernel.mlir"), "kernel.mlir")
vim.cmd.edit("kernel.mlir")
expect("both findings", function()
  return findings() == "2:54 insert-size-mismatch, 8:10 full-size-subview"
end)

expect("the inlay hint", function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
    return hint.inlay_hint.label == "[0, 4) × [0, 6) of 4×6"
  end)
end)

vim.fn.search("memref.subview")
vim.lsp.buf.hover()
expect("a hover with a picture in text", function()
  local window = vim.b.lsp_floating_preview
  local hover = window and text_of(vim.api.nvim_win_get_buf(window)) or ""
  return has(hover, "██████") and not has(hover, "data:image")
end)

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == "Fold full-size subview"
  end,
})
expect("the quick fix", function()
  return has(text_of(0), "memref.copy %from, %to") and findings() == "2:54 insert-size-mismatch"
end)

-- Neovim counts columns in bytes, so an edit behind other characters tests the agreed encoding.
vim.api.nvim_buf_set_lines(0, -1, -1, true, { 'func.func @g(%a: i1 {note = "é😀"}, %b: i1) -> i1 { return %b : i1 }' })
vim.fn.search("%b:")
vim.lsp.buf.rename("%flag")
expect("the rename", function()
  return has(text_of(0), '"é😀"}, %flag: i1) -> i1 { return %flag : i1 }')
end)
