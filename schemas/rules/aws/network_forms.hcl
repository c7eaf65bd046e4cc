# The form of single values in networks and load balancers.

providers = ["hashicorp/aws"]

locals {
  # For each type, the argument that takes IPv4 ranges.
  ranges = {
    aws_ec2_transit_gateway_route       = "destination_cidr_block"
    aws_network_acl_rule                = "cidr_block"
    aws_route                           = "destination_cidr_block"
    aws_security_group                  = "cidr_blocks"
    aws_security_group_rule             = "cidr_blocks"
    aws_subnet                          = "cidr_block"
    aws_vpc_security_group_egress_rule  = "cidr_ipv4"
    aws_vpc_security_group_ingress_rule = "cidr_ipv4"
    aws_wafv2_ip_set                    = "addresses"
  }
}

rule "aws-security-group-name" {
  summary  = "A name that EC2 does not take for a security group."
  on       = ["aws_security_group"]
  fails    = matches(outline(self.name), "^sg-|[^a-zA-Z0-9 ._:/()#,@\\[\\]+=&;{}!$*…-]")
  at       = self.name
  message  = "the name of a group cannot start with `sg-`, or have quotes or letters outside ASCII"
  evidence = "botocore 1.45.9, data/ec2/2016-11-15, CreateSecurityGroupRequest.GroupName"

  replaces_generic = true

  bad  = <<-HCL
    resource "aws_security_group" "main" {
      name = "sg-web"
    }
  HCL
  good = { "sg-web" = "web-sg" }
}

rule "aws-rule-description" {
  summary  = "A description of a rule with a character that EC2 does not take."
  on       = ["aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"]
  fails    = matches(outline(self.description), "[^a-zA-Z0-9 ._:/()#,@\\[\\]+=&;{}!$*…-]")
  at       = self.description
  message  = "a description cannot have quotes, apostrophes, angle brackets or letters outside ASCII"
  evidence = "botocore 1.45.9, data/ec2/2016-11-15, IpRange.Description"

  bad  = <<-HCL
    resource "aws_vpc_security_group_ingress_rule" "main" {
      security_group_id = "sg-0a1b2c3d"
      cidr_ipv4         = "10.0.0.0/16"
      ip_protocol       = "-1"
      description       = "VPC -> web"
    }
  HCL
  good = { "->" = "to" }
}

rule "aws-range-as-security-group" {
  summary  = "An address range in a list of security groups."
  on       = ["aws_security_group", "aws_default_security_group"]
  block    = ["ingress", "egress"]
  for_each = block.security_groups
  fails    = matches(outline(each.value), "^([0-9]+(\\.[0-9]+){3}|::)(/\\d+)?$|^sg-\\w+ ?,")
  at       = each.value
  message  = "each element of `security_groups` must be one group"
  help     = "ranges go in `cidr_blocks`"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, website/docs/r/security_group.html.markdown"

  bad  = <<-HCL
    resource "aws_security_group" "main" {
      ingress {
        from_port       = 443
        to_port         = 443
        protocol        = "tcp"
        security_groups = ["10.0.0.0/16"]
      }
    }
  HCL
  good = { "security_groups" = "cidr_blocks" }
}

rule "aws-reference-is-no-range" {
  summary = "An id or a single address where a range belongs."
  on = [
    "aws_security_group", "aws_security_group_rule", "aws_vpc_security_group_ingress_rule",
    "aws_vpc_security_group_egress_rule", "aws_route", "aws_network_acl_rule", "aws_subnet",
    "aws_ec2_transit_gateway_route", "aws_wafv2_ip_set",
  ]
  locals {
    holders = resource_type(self) == "aws_security_group" ? concat(written(self.ingress) ? self.ingress : [], written(self.egress) ? self.egress : []) : [self]
    name    = local.ranges[resource_type(self)]
    values  = kind(each.value[local.name]) == "list" ? each.value[local.name] : [each.value[local.name]]
  }
  for_each = local.holders
  fails = anytrue([
    for value in local.values :
    kind(value) != "string" && matches(resource_type(target(value)), "^(data\\.)?aws_") &&
    contains(["id", "arn", "private_ip", "public_ip", "dns_name", "prefix_list_id"], attribute(value))
  ])
  at       = each.value[local.name]
  message  = "`${local.name}` takes ranges such as \"10.0.0.0/16\", and is given an id, a name or a bare address"
  help     = "use a `cidr_block`, or put `/32` after an address; groups and prefix lists have arguments of their own"
  evidence = "botocore 1.45.9, data/ec2/2016-11-15, IpRange.CidrIp"

  bad  = <<-HCL
    resource "aws_eip" "office" {
      domain = "vpc"
    }

    resource "aws_security_group_rule" "main" {
      type              = "ingress"
      security_group_id = "sg-0a1b2c3d"
      from_port         = 22
      to_port           = 22
      protocol          = "tcp"
      cidr_blocks       = [aws_eip.office.public_ip]
    }
  HCL
  good = { "aws_eip.office.public_ip" = "\"$${aws_eip.office.public_ip}/32\"" }
}

rule "aws-acl-address-without-length" {
  summary  = "An address without a prefix length in a network ACL."
  on       = ["aws_network_acl_rule"]
  fails    = matches(outline(self.cidr_block), "^[0-9.]+$")
  at       = self.cidr_block
  message  = "a range needs its prefix length, such as `/32` for one address"
  evidence = "botocore 1.45.9, data/ec2/2016-11-15, CreateNetworkAclEntryRequest.CidrBlock"

  bad  = <<-HCL
    resource "aws_network_acl_rule" "main" {
      network_acl_id = "acl-0a1b2c3d"
      rule_number    = 100
      protocol       = "-1"
      rule_action    = "allow"
      cidr_block     = "10.0.0.1"
    }
  HCL
  good = { "0.1\"" = "0.1/32\"" }
}

rule "aws-region-as-zone" {
  summary = "A region, or a bare letter, where an availability zone belongs."
  on = [
    "aws_subnet", "aws_default_subnet", "aws_instance", "aws_ebs_volume", "aws_db_instance",
    "aws_rds_cluster_instance", "aws_elasticache_cluster", "aws_efs_file_system",
  ]
  locals {
    name = {
      aws_subnet               = "availability_zone"
      aws_default_subnet       = "availability_zone"
      aws_instance             = "availability_zone"
      aws_ebs_volume           = "availability_zone"
      aws_db_instance          = "availability_zone"
      aws_rds_cluster_instance = "availability_zone"
      aws_elasticache_cluster  = "availability_zone"
      aws_efs_file_system      = "availability_zone_name"
    }[resource_type(self)]
  }
  fails    = matches(self[local.name], "^([a-z]{2}(-gov)?-[a-z]+-\\d(-[a-z])?|[a-f])$|,")
  at       = self[local.name]
  message  = "${show(self[local.name])} is not one availability zone"
  help     = "a zone is its region and a letter, such as \"eu-west-1a\""
  evidence = "botocore 1.45.9, data/ec2/2016-11-15, CreateSubnetRequest.AvailabilityZone"

  bad  = <<-HCL
    resource "aws_subnet" "main" {
      vpc_id            = "vpc-0a1b2c3d"
      cidr_block        = "10.0.1.0/24"
      availability_zone = "eu-west-1"
    }
  HCL
  good = { "west-1" = "west-1a" }
}

rule "aws-endpoint-service-name" {
  summary  = "An endpoint whose service has only its short name, or its host name."
  on       = ["aws_vpc_endpoint"]
  fails    = matches(outline(self.service_name), "^[a-z0-9-]+$|\\.amazonaws\\.com$|^com\\.amazonaws\\.(s3|dynamodb|ssm|logs|ecr\\.(api|dkr))$|^com\\.amazonaws\\.[a-z]{2}-[a-z]+-\\d[a-z]\\.")
  at       = self.service_name
  message  = "EC2 knows this service by a name such as \"com.amazonaws.eu-west-1.s3\""
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, website/docs/r/vpc_endpoint.html.markdown"

  bad  = <<-HCL
    resource "aws_vpc_endpoint" "main" {
      vpc_id       = "vpc-0a1b2c3d"
      service_name = "s3"
    }
  HCL
  good = { "\"s3\"" = "\"com.amazonaws.eu-west-1.s3\"" }
}

rule "aws-health-check-path" {
  summary  = "A health check path without its leading slash."
  on       = ["aws_lb_target_group", "aws_alb_target_group"]
  block    = "health_check"
  fails    = matches(outline(block.path), "^[^/…]")
  at       = block.path
  message  = "the path of a health check must start with `/`"
  evidence = "botocore 1.45.9, data/elbv2/2015-12-01, CreateTargetGroupInput.HealthCheckPath"

  replaces_generic = true

  bad  = <<-HCL
    resource "aws_lb_target_group" "main" {
      vpc_id   = "vpc-0a1b2c3d"
      port     = 80
      protocol = "HTTP"
      health_check {
        path = "health"
      }
    }
  HCL
  good = { "\"health\"" = "\"/health\"" }
}

rule "aws-redirect-part-form" {
  summary = "A part of a redirect with the wrong delimiters."
  on      = ["aws_lb_listener", "aws_alb_listener", "aws_lb_listener_rule", "aws_alb_listener_rule"]
  block   = ["default_action.redirect", "action.redirect"]
  for_each = {
    host  = { wrong = "://|/|:\\d+$", form = "is a host name alone, with no scheme, port or path" }
    path  = { wrong = "^[^/]", form = "must start with `/`" }
    query = { wrong = "^\\?", form = "gets its `?` from the load balancer" }
  }
  fails    = matches(block[each.key], each.value.wrong)
  at       = block[each.key]
  message  = "the `${each.key}` of a redirect ${each.value.form}"
  evidence = "botocore 1.45.9, data/elbv2/2015-12-01, RedirectActionConfig"

  bad  = <<-HCL
    resource "aws_lb_listener" "main" {
      load_balancer_arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/web/0a1b"
      port              = 80
      protocol          = "HTTP"
      default_action {
        type = "redirect"
        redirect {
          host        = "https://example.com"
          status_code = "HTTP_301"
        }
      }
    }
  HCL
  good = { "https://" = "" }
}

rule "aws-host-condition-form" {
  summary  = "A host condition with a scheme, a port or a path."
  on       = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
  block    = "condition.host_header"
  for_each = block.values
  fails    = matches(outline(each.value), "[/:, ]")
  at       = each.value
  message  = "a host condition takes one host name in each element, with no scheme, port or path"
  evidence = "botocore 1.45.9, data/elbv2/2015-12-01, HostHeaderConditionConfig.Values"

  bad  = <<-HCL
    resource "aws_lb_listener_rule" "main" {
      listener_arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/web/0a1b/2c3d"
      action {
        type = "fixed-response"
        fixed_response {
          content_type = "text/plain"
        }
      }
      condition {
        host_header {
          values = ["https://example.com"]
        }
      }
    }
  HCL
  good = { "https://" = "" }
}

rule "aws-path-condition-form" {
  summary  = "A path condition that no request can match."
  on       = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
  block    = "condition.path_pattern"
  for_each = block.values
  fails    = matches(outline(each.value), "^[A-Za-z0-9]")
  at       = each.value
  message  = "the path of a request starts with `/`, so this pattern never matches"
  evidence = "botocore 1.45.9, data/elbv2/2015-12-01, PathPatternConditionConfig.Values"

  bad  = <<-HCL
    resource "aws_lb_listener_rule" "main" {
      listener_arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/web/0a1b/2c3d"
      action {
        type = "fixed-response"
        fixed_response {
          content_type = "text/plain"
        }
      }
      condition {
        path_pattern {
          values = ["api/*"]
        }
      }
    }
  HCL
  good = { "\"api" = "\"/api" }
}
