package acceptance_test

import (
	"sync"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

func TestAnApplyThatFindsAnotherTeamAfterItsWritesGoesBack(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	shop, search := alb.Workspace(), alb.Workspace()
	const find, images = "https://search.example.com/find", "https://images.example.com/find/images"
	first := ownedBy("search") + alb.route("find", onHosts("search.example.com"), at("/find")) + alb.route("images", onHosts("images.example.com"), at("/find/images"))
	search.MustApply(first)

	// The shop's whole apply comes between the other's last read and its first edit.
	shop.MustWrite(ownedBy("shop") + alb.route("web", onShopHost))
	var shopsApply lab.Result
	applyShop := sync.OnceFunc(func() { shopsApply = shop.Apply() })
	alb.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Action == "ModifyRule" {
			applyShop()
		}
		return lab.Pass
	})
	search.MustWrite(ownedBy("search") +
		alb.route("find", `hosts = ["search.example.com", "images.example.com", "shop.example.com"]`, at("/find"), alb.service("find", "8080")))
	search.MustFail(search.Apply(), `would take requests from route "web" of owner "shop"`, `Route "images" of owner "search" is taken back with`, "back as they were")
	shop.Must(shopsApply)

	alb.wantTraffic(map[string]string{"/find": "web:80", find: "find:80", images: "images:80"})
	alb.wantObjects(3, 3, 3)
	search.MustApply(first)
	search.MustPlanEmpty()
	alb.wantObjects(3, 3, 3)
}
