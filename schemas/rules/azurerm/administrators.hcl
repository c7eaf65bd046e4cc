providers = ["hashicorp/azurerm"]

rule "azurerm-machine-administrator-reserved" {
  summary = "An administrator name that Azure keeps from virtual machines."
  on = [
    "azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine", "azurerm_linux_virtual_machine_scale_set",
    "azurerm_windows_virtual_machine_scale_set",
  ]
  severity = "error"
  locals {
    reserved = [
      "1", "123", "a", "actuser", "adm", "admin", "admin1", "admin2", "administrator", "aspnet", "backup", "console",
      "david", "guest", "john", "owner", "root", "server", "sql", "support", "support_388945a0", "sys", "test",
      "test1", "test2", "test3", "user", "user1", "user2", "user3", "user4", "user5",
    ]
  }
  fails   = contains(local.reserved, self.admin_username)
  at      = self.admin_username
  message = "Azure refuses ${show(self.admin_username)} as the name of an administrator"
  help    = "choose another, such as \"azureuser\""
  evidence = [
    "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/compute/validate/linux_admin_username.go",
    "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/compute/validate/windows_admin_username.go",
    "azure-mgmt-compute 39.1.0, VirtualMachineScaleSetOSProfile.admin_username",
  ]

  bad  = <<-HCL
    variable "image_id" {}
    variable "interface_id" {}
    variable "password" {}

    resource "azurerm_linux_virtual_machine" "main" {
      name                            = "example"
      resource_group_name             = "shop"
      location                        = "westeurope"
      size                            = "Standard_B2s"
      network_interface_ids           = [var.interface_id]
      source_image_id                 = var.image_id
      admin_username                  = "admin"
      admin_password                  = var.password
      disable_password_authentication = false

      os_disk {
        caching              = "ReadWrite"
        storage_account_type = "Standard_LRS"
      }
    }
  HCL
  good = { "\"admin\"" = "\"azureuser\"" }
}

rule "azurerm-machine-password-refused" {
  summary = "An administrator password that is too short, too long, too simple or well known."
  on = [
    "azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine", "azurerm_linux_virtual_machine_scale_set",
    "azurerm_windows_virtual_machine_scale_set",
  ]
  severity = "error"
  locals {
    password   = self.admin_password
    bounds     = startswith(resource_type(self), "azurerm_linux") ? [6, 72] : [8, 123]
    classes    = [for class in ["[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"] : class if matches(local.password, class)]
    well_known = ["abc@123", "P@$$w0rd", "P@ssw0rd", "P@ssword123", "Pa$$word", "pass@word1", "Password!", "Password1", "Password22", "iloveyou!"]
    misfits    = length(local.password) < local.bounds[0] || length(local.password) > local.bounds[1]
  }
  fails   = !blank(local.password) && (local.misfits || length(local.classes) < 3 || contains(local.well_known, local.password))
  at      = self.admin_password
  message = "Azure refuses this password for its length, its few kinds of character, or as a well-known one"
  help    = "use ${local.bounds[0]} to ${local.bounds[1]} characters, with three of: lower case, upper case, digits, symbols"
  evidence = [
    "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/compute/validate/linux_admin_password.go",
    "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/compute/validate/windows_admin_password.go",
    "azure-mgmt-compute 39.1.0, VirtualMachineScaleSetOSProfile.admin_password",
  ]

  bad      = <<-HCL
    variable "image_id" {}
    variable "interface_id" {}

    resource "azurerm_linux_virtual_machine" "main" {
      name                            = "example"
      resource_group_name             = "shop"
      location                        = "westeurope"
      size                            = "Standard_B2s"
      network_interface_ids           = [var.interface_id]
      source_image_id                 = var.image_id
      admin_username                  = "azureuser"
      admin_password                  = "changeme"
      disable_password_authentication = false

      os_disk {
        caching              = "ReadWrite"
        storage_account_type = "Standard_LRS"
      }
    }
  HCL
  also_bad = [{ "changeme" = "P@ssw0rd" }, { "changeme" = "aB1" }]
  good     = { "changeme" = "Shop-keeper-41" }
}

rule "azurerm-machine-key-unusable" {
  summary  = "A generated key that is given in the wrong form, or that Azure does not take."
  on       = ["azurerm_linux_virtual_machine", "azurerm_linux_virtual_machine_scale_set"]
  severity = "error"
  block    = "admin_ssh_key"
  locals {
    key      = target(block.public_key, "tls_private_key")
    read     = attribute(block.public_key)
    is_unfit = local.key.algorithm == "ECDSA" || local.key.algorithm == "RSA" && local.key.rsa_bits < 2048
  }
  fails    = resource_type(local.key) == "tls_private_key" && (matches(local.read, "^private_key|_pem$") || local.is_unfit)
  at       = block.public_key
  message  = "only the OpenSSH form of an ED25519 public key, or of an RSA one of 2048 bits or more, is taken here: the apply fails"
  help     = "use `public_key_openssh` of such a key"
  evidence = "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/compute/validate/ssh_key.go"

  bad      = <<-HCL
    variable "image_id" {}
    variable "interface_id" {}

    resource "tls_private_key" "main" {
      algorithm = "RSA"
    }

    resource "azurerm_linux_virtual_machine" "main" {
      name                  = "example"
      resource_group_name   = "shop"
      location              = "westeurope"
      size                  = "Standard_B2s"
      network_interface_ids = [var.interface_id]
      source_image_id       = var.image_id
      admin_username        = "azureuser"

      admin_ssh_key {
        username   = "azureuser"
        public_key = tls_private_key.main.public_key_pem
      }

      os_disk {
        caching              = "ReadWrite"
        storage_account_type = "Standard_LRS"
      }
    }
  HCL
  also_bad = { "public_key_pem" = "public_key_openssh", "\"RSA\"" = "\"ECDSA\"" }
  good     = { "public_key_pem" = "public_key_openssh" }
}

rule "azurerm-postgres-administrator-reserved" {
  summary  = "An administrator name that PostgreSQL servers keep for themselves."
  on       = ["azurerm_postgresql_flexible_server"]
  severity = "error"
  fails    = matches(self.administrator_login, "(?i)^(admin|administrator|azure_pg_admin|azure_superuser|guest|public|root|pg_.*)$")
  at       = self.administrator_login
  message  = "${show(self.administrator_login)} is a reserved name: the plan fails"
  help     = "choose another, which does not start with `pg_`"
  evidence = "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/postgres/validate/admin_usernames.go"

  replaces_generic = true

  bad  = <<-HCL
    variable "password" {}

    resource "azurerm_postgresql_flexible_server" "main" {
      name                   = "example"
      resource_group_name    = "shop"
      location               = "westeurope"
      version                = "16"
      sku_name               = "B_Standard_B1ms"
      administrator_login    = "admin"
      administrator_password = var.password
    }
  HCL
  good = { "\"admin\"" = "\"shop\"" }
}

rule "azurerm-mysql-password-too-simple" {
  summary  = "A MySQL administrator password that is too short or too simple."
  on       = ["azurerm_mysql_flexible_server"]
  severity = "error"
  locals {
    password = self.administrator_password
    classes  = [for class in ["[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9_]"] : class if matches(local.password, class)]
  }
  fails    = length(local.password) < 8 || length(local.classes) < 3
  at       = self.administrator_password
  message  = "this password is too short, or has too few kinds of character: the plan fails"
  help     = "use 8 characters or more, with three of: lower case, upper case, digits, symbols other than `_`"
  evidence = "hashicorp/terraform-provider-azurerm v4.74.0, internal/services/mysql/validate/flexible_server_administrator_password.go"

  bad  = <<-HCL
    resource "azurerm_mysql_flexible_server" "main" {
      name                   = "example"
      resource_group_name    = "shop"
      location               = "westeurope"
      sku_name               = "B_Standard_B1ms"
      administrator_login    = "shop"
      administrator_password = "changeme"
    }
  HCL
  good = { "changeme" = "Shop-keeper-41" }
}
