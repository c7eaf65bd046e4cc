deployment "prod" {
  inputs = { product = "shop" }
}
