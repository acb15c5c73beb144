// Command terraform-provider-appexposure is the plugin that Terraform and OpenTofu start.
package main

import (
	"cmp"
	"flag"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/appexposure/terraform-provider-appexposure/internal/provider"
)

// version is set by the linker in a release.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "run on its own, for a debugger to attach")
	flag.Parse()
	quietUnreadLogs()

	var options []tf6server.ServeOpt
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	server := func() tfprotov6.ProviderServer { return provider.NewServer(version) }
	if err := tf6server.Serve("registry.terraform.io/appexposure/appexposure", server, options...); err != nil {
		log.Fatal(err)
	}
}

// quietUnreadLogs turns the logs off unless the user has asked for one. Otherwise a line is written for every attribute
// and every API call, for the CLI to parse and throw away, which is a large part of a run's time.
func quietUnreadLogs() {
	if os.Getenv("TF_LOG")+os.Getenv("TF_LOG_PROVIDER")+os.Getenv("TF_LOG_SDK") == "" {
		// A subsystem without a level of its own prepares each entry before it finds that the SDK's log is off.
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_PROTO", "TF_LOG_PROVIDER_APPEXPOSURE"} {
			_ = os.Setenv(name, cmp.Or(os.Getenv(name), "off")) // Only an invalid name makes it fail.
		}
	}
}
