-- Neovim takes an empty .tf file for TinyFugue, and does not know the other names as Terraform.
vim.filetype.add({
  extension = { tf = "terraform", tofu = "terraform" },
  pattern = {
    [".*%.tftest%.hcl"] = "terraform",
    [".*%.tofutest%.hcl"] = "terraform",
    [".*%.tfmock%.hcl"] = "terraform",
  },
})

vim.lsp.enable("tf_analyzer")
