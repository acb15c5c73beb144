package kubernetes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
	"github.com/appexposure/terraform-provider-appexposure/internal/cluster/portpair"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
	"github.com/appexposure/terraform-provider-appexposure/internal/succession"
)

var (
	_ resource.ResourceWithConfigure      = (*servicePortPair)(nil)
	_ resource.ResourceWithIdentity       = (*servicePortPair)(nil)
	_ resource.ResourceWithImportState    = (*servicePortPair)(nil)
	_ resource.ResourceWithModifyPlan     = (*servicePortPair)(nil)
	_ resource.ResourceWithValidateConfig = (*servicePortPair)(nil)
)

// NewServicePortPair returns appexposure_service_port_pair.
func NewServicePortPair() resource.Resource { return &servicePortPair{} }

type servicePortPair struct{ common.ResourceBase }

type servicePortPairModel struct {
	common.Owned
	Namespace     types.String   `tfsdk:"namespace"`
	Service       types.String   `tfsdk:"service"`
	Port          types.String   `tfsdk:"port"`
	Pair          *pairPortModel `tfsdk:"pair"`
	CompanionName types.String   `tfsdk:"companion_name"`
	ServiceName   types.String   `tfsdk:"service_name"`
	HTTPPort      types.Int32    `tfsdk:"http_port"`
	PairPort      types.Int32    `tfsdk:"pair_port"`
	TargetPort    types.String   `tfsdk:"target_port"`
}

type pairPortModel struct {
	Name        string `tfsdk:"name"`
	Port        int32  `tfsdk:"port"`
	AppProtocol string `tfsdk:"app_protocol"`
}

var portPairIdentity = common.Identity{"namespace", "service", "port", "companion_name"}

func (m *servicePortPairModel) pair() portpair.Pair {
	port := cmp.Or(m.Pair, &pairPortModel{}) // An import has none yet.
	return portpair.Pair{
		Namespace: m.Namespace.ValueString(), Service: m.Service.ValueString(), Source: m.Port.ValueString(),
		Name: port.Name, Number: port.Port, AppProtocol: port.AppProtocol,
		Companion: m.CompanionName.ValueString(), Claim: m.Claim.ValueString(),
	}
}

// formerPlacesKey holds a pair's FormerPlaces in private state.
const formerPlacesKey = "former_places"

func (m *servicePortPairModel) storedPair(
	ctx context.Context, private func(context.Context, string) ([]byte, diag.Diagnostics), diags *diag.Diagnostics,
) portpair.Pair {
	pair := m.pair()
	encoded, problems := private(ctx, formerPlacesKey)
	diags.Append(problems...)
	if len(encoded) > 0 {
		common.Failed(diags, "Cannot read the port pair's state", json.Unmarshal(encoded, &pair.FormerPlaces))
	}
	return pair
}

func (m *servicePortPairModel) serviceRef() kube.Ref {
	return kube.Service.Ref(m.Namespace.ValueString(), m.Service.ValueString())
}

func (m *servicePortPairModel) object() succession.Object {
	pair := m.pair()
	name := fmt.Sprintf("Port %d of %s", pair.Number, m.serviceRef())
	if pair.Companion != "" {
		name = kube.Service.Ref(pair.Namespace, pair.Companion).String()
	}
	return succession.Object{Subject: m.serviceRef().String(), Name: name, ImportID: portPairID(pair)}
}

func (m *servicePortPairModel) setPorts(ports portpair.Ports) {
	m.ID = types.StringValue(portPairID(m.pair()))
	m.ServiceName, m.TargetPort = types.StringValue(ports.Service), types.StringValue(ports.Pair.TargetPort.String())
	m.HTTPPort, m.PairPort = types.Int32Value(ports.Source.Port), types.Int32Value(ports.Pair.Port)
}

func portPairID(pair portpair.Pair) string {
	return strings.TrimSuffix(strings.Join([]string{pair.Namespace, pair.Service, pair.Source, pair.Companion}, "/"), "/")
}

func (*servicePortPair) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "appexposure_service_port_pair"
	resp.ResourceBehavior.MutableIdentity = true
}

func (*servicePortPair) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = portPairIdentity.Schema()
	resp.IdentitySchema.Attributes["companion_name"] = identityschema.StringAttribute{
		OptionalForImport: true, Description: "The resource's `companion_name`, if it has one.",
	}
}

// ModifyPlan only warns, because the same run may change the Service first.
func (r *servicePortPair) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.WarnOfRename(req, &resp.Diagnostics, "appexposure_service_port_pair", "service", "namespace", "companion_name", "pair")
	if req.Plan.Raw.IsNull() || req.Plan.Raw.Equal(req.State.Raw) || !req.Config.Raw.IsFullyKnown() {
		return
	}
	var plan servicePortPairModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	cluster := r.ClusterToPlan(ctx)
	if cluster == nil || resp.Diagnostics.HasError() {
		return
	}
	pair := plan.pair()
	if service, err := cluster.GetService(ctx, pair.Namespace, pair.Service); err == nil {
		if _, err := pair.Resolve(service); err != nil {
			resp.Diagnostics.AddAttributeWarning(pairAttribute(err), "Apply will refuse the port pair", common.Explain(err))
		}
	}
}

func (r *servicePortPair) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan servicePortPairModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	ctx, end := r.BeginCreate(ctx, plan.object(), &resp.Diagnostics)
	defer end()
	cluster := r.Cluster(ctx, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	plan.Claim = common.ClaimOrNew(plan.Claim)
	if ports, err := portpair.Create(ctx, cluster, plan.pair()); !failedToPair(&resp.Diagnostics, plan.pair(), err) {
		plan.setPorts(ports)
		portPairIdentity.Save(ctx, &plan, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

func (r *servicePortPair) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	portPairIdentity.Record(ctx, req.State, resp.Identity, &resp.Diagnostics)
	var state servicePortPairModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	cluster := r.ClusterToRefresh(ctx, &resp.Diagnostics)
	if cluster == nil || resp.Diagnostics.HasError() {
		return
	}
	pair := state.storedPair(ctx, req.Private.GetKey, &resp.Diagnostics)
	source, serving, err := portpair.FindServices(ctx, cluster, pair)
	if common.Failed(&resp.Diagnostics, "Cannot read the Service", err) {
		return
	}
	if serving == nil && len(pair.FormerPlaces) > 0 { // Only state knows of those, so it has to stay.
		state.Drift = common.StringList([]string{kube.Service.Ref(pair.Namespace, cmp.Or(pair.Companion, pair.Service)).String() + " is gone"})
		resp.Diagnostics.Append(resp.State.Set(ctx, &state)...)
		return
	}
	if serving == nil || source == nil && state.Pair == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	if state.Pair == nil {
		if pair, err = pair.Recognize(source, serving); common.Failed(&resp.Diagnostics, "Cannot import the port pair", err) {
			return
		}
		state.Pair = &pairPortModel{Name: pair.Name, Port: pair.Number, AppProtocol: pair.AppProtocol}
	}
	ports, drift := pair.Drift(source, serving)
	if len(drift) == 0 {
		state.setPorts(ports)
	}
	if state.Imported() {
		drift = append(drift, common.Unclaimed)
	} else {
		drift = append(drift, pair.OwnerDrift(cluster, serving)...)
	}
	state.Drift = common.StringList(drift)
	resp.Diagnostics.Append(resp.State.Set(ctx, &state)...)
}

func (r *servicePortPair) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state, plan servicePortPairModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	prior := state.storedPair(ctx, req.Private.GetKey, &resp.Diagnostics)
	ctx, end := r.Begin(ctx, plan.object(), &resp.Diagnostics)
	defer end()
	cluster := r.Cluster(ctx, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	plan.Claim = common.ClaimOrNew(plan.Claim)
	ports, formerPlaces, err := portpair.Update(ctx, cluster, prior, plan.pair())
	if failedToPair(&resp.Diagnostics, plan.pair(), err) {
		return
	}
	plan.setPorts(ports)
	portPairIdentity.Save(ctx, &plan, &resp.State, resp.Identity, &resp.Diagnostics)
	encoded, _ := json.Marshal(formerPlaces) // Strings always encode.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, formerPlacesKey, encoded)...)
}

func (r *servicePortPair) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state servicePortPairModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	pair := state.storedPair(ctx, req.Private.GetKey, &resp.Diagnostics)
	ctx, end := r.Begin(ctx, state.object(), &resp.Diagnostics)
	defer end()
	if cluster := r.Cluster(ctx, &resp.Diagnostics); !resp.Diagnostics.HasError() {
		common.Failed(&resp.Diagnostics, "Cannot remove the port pair", portpair.Delete(ctx, cluster, pair))
	}
}

func (*servicePortPair) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var companion types.String
	if req.ID == "" {
		resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root("companion_name"), &companion)...)
	}
	names := portPairIdentity
	if companion.IsNull() && strings.Count(req.ID, "/") < len(names)-1 {
		names = names[:len(names)-1]
	}
	names.ImportState(ctx, req, resp)
}

func failedToPair(diags *diag.Diagnostics, pair portpair.Pair, err error) bool {
	at := pairAttribute(err)
	if succession.IsRefusal(err) {
		at = path.Root("pair")
		if pair.Companion != "" {
			at = path.Root("companion_name")
		}
	} else if taken, is := errors.AsType[*kube.TakenError](err); is {
		// Not wrapped, because the usual advice gives an import ID of another form.
		at, err = path.Root("companion_name"), fmt.Errorf("%s. Choose another name, or import it with the ID %q", taken.Error(), portPairID(pair))
	} else if kube.IsNotFound(err) {
		err = fmt.Errorf("%w. If the same apply makes it, refer to that resource here or add depends_on", err)
	}
	return common.FailedAt(diags, at, "Cannot pair the port", err)
}

func pairAttribute(err error) path.Path {
	_, noSuchPort := errors.AsType[*kube.NoSuchPortError](err)
	switch {
	case noSuchPort:
		return path.Root("port")
	case errors.Is(err, portpair.ErrClash):
		return path.Root("pair")
	case errors.Is(err, portpair.ErrNoCompanion):
		return path.Root("companion_name")
	}
	return path.Root("service")
}
