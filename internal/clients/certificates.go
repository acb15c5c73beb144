package clients

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
)

// CertificateNames returns the domain names that a certificate is for. It is nil if they cannot be read, as without the
// optional permission, or for a certificate that is kept in IAM.
func (c *Clients) CertificateNames(ctx context.Context, arn string) []string {
	if !strings.Contains(arn, ":acm:") {
		return nil
	}
	// A failure is kept like an answer, so that a plan of many routes meets it once.
	names, _ := c.certificates.For(arn).Get(ctx, func() (names []string, _ error) {
		if client, err := c.certificateManager(ctx, awslb.RegionOf(arn)); err == nil {
			if out, err := client.DescribeCertificate(ctx, &acm.DescribeCertificateInput{CertificateArn: &arn}); err == nil {
				names = append([]string{aws.ToString(out.Certificate.DomainName)}, out.Certificate.SubjectAlternativeNames...)
			}
		}
		return names, nil
	})
	return names
}

// certificateManager keeps one client for each Region, so that its calls slow down together when AWS refuses one.
func (c *Clients) certificateManager(ctx context.Context, region string) (*acm.Client, error) {
	cfg, err := c.awsConfig(ctx, region)
	if err != nil {
		return nil, err
	}
	return c.acm.For(cfg.Region).Get(ctx, func() (*acm.Client, error) { return acm.NewFromConfig(cfg), nil })
}
