package importer

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"
)

const (
	defaultPort     = 8080
	composeDiskSize = "10Gi"
)

var localURL = regexp.MustCompile(`http://(localhost|127\.0\.0\.1|0\.0\.0\.0)[^\s"';|&]*`)

func (ci *composeImport) app(app *resource) {
	at, s, service := app.at, &app.spec, ci.project.Services[app.source]
	ci.setImage(app, at.get("image").text(), at)
	if service.Build != nil && s.Image == service.Image {
		ci.todof(app, at.get("build").take(), "%s is built from source. Push its image to a registry that the cluster can reach, and check spec.image.", app.name)
	}
	s.Command, s.Args = service.Entrypoint, service.Command
	at.get("entrypoint").take()
	at.get("command").take()

	s.Replicas = service.GetScale()
	s.Suspended = s.Replicas == 0
	at.get("scale").take()
	at.get("deploy", "replicas").take()

	user, group, _ := strings.Cut(service.User, ":")
	if uid, err := strconv.Atoi(user); err == nil && uid > 0 {
		s.RunAsUser = uid
		if field := at.get("user").take(); group != "" && group != user {
			ci.notef(field, "the group %s is not imported: an App's group has the number of its user.", group)
		}
	}
	ci.ports(app, service)
	ci.volumes(app, service)
	ci.secretFiles(app, service)
	for i, file := range service.EnvFiles {
		secret := toName(app.name, kindApp, "-env")
		if i > 0 {
			secret = toName(app.name, kindApp, "-env-"+strconv.Itoa(i+1))
		}
		s.EnvFrom = append(s.EnvFrom, envFrom{secret})
		ci.todof(app, at.get("env_file").take(), "An env_file is not read, as it may hold secrets. Supply it: kubectl create secret generic %s %s",
			secret, shellWord("--from-env-file="+file.Path))
	}
}

// ports makes a service with a published port Web, and one with a port for other services or for this machine alone Private.
func (ci *composeImport) ports(app *resource, service types.ServiceConfig) {
	s := &app.spec
	s.Type = typeWorker
	for i, port := range service.Ports {
		at := app.at.get("ports").items()[i].take()
		switch {
		case port.Protocol == "udp":
			ci.notef(at, "not imported: an App serves TCP only.")
		case s.Port == 0 && (strings.HasPrefix(port.HostIP, "127.") || port.HostIP == "::1"):
			s.Type, s.Port = typePrivate, int(port.Target)
		case s.Port == 0:
			s.Type, s.Port = typeWeb, int(port.Target)
			ci.notef(at, "%s is a Web App, reached by HTTP through the cluster's ingress. If it should not be public, set type: Private.", app.name)
		case s.Port != int(port.Target):
			ci.notef(at, "not imported: an App has one port, and %s has %d.", app.name, s.Port)
		}
	}
	for _, at := range app.at.get("expose").items() {
		port, err := strconv.Atoi(strings.TrimSuffix(at.text(), "/tcp"))
		switch {
		case err == nil && s.Port == 0:
			s.Type, s.Port = typePrivate, port
		case err != nil || port != s.Port:
			ci.notef(at, "not imported: an App has one TCP port.")
		}
	}
}

func (ci *composeImport) volumes(app *resource, service types.ServiceConfig) {
	for i, volume := range service.Volumes {
		at := app.at.get("volumes").items()[i].take()
		switch owner := ci.diskOwners[volume.Source]; {
		case volume.Type == types.VolumeTypeBind:
			ci.todof(app, at, "The host's files at %s are not imported. Put code in the image, configuration in spec.files, and data on spec.disk.", volume.Target)
		case volume.Type != types.VolumeTypeVolume || volume.Source == "":
			ci.notef(at, "not imported: only a named volume becomes a disk.")
		case volume.ReadOnly:
			ci.todof(app, at, "The volume %s is only read here, and a disk cannot be shared with its writer. Keep shared files in a Bucket.", volume.Source)
		case owner != nil:
			ci.todof(app, at, "The volume %s is the disk of %s, and a disk cannot be shared. Keep shared files in a Bucket.", volume.Source, owner.name)
		case app.spec.Disk != nil:
			ci.todof(app, at, "The volume %s is not imported: an App has one disk. Keep these files under %s.", volume.Source, app.spec.Disk.MountPath)
		default:
			ci.diskOwners[volume.Source] = app
			app.spec.Disk = &disk{composeDiskSize, volume.Target}
			ci.todof(app, at, "The disk of %s starts empty, and its size is a guess. Check spec.disk.size: it can grow, but not shrink.", app.name)
		}
	}
}

// secretFiles mounts one Secret where Compose puts a service's secrets.
func (ci *composeImport) secretFiles(app *resource, service types.ServiceConfig) {
	const dir = "/run/secrets"
	var flags []string
	for i, secret := range service.Secrets {
		at := app.at.get("secrets").items()[i].take()
		target := cmp.Or(secret.Target, secret.Source)
		if path.IsAbs(target) && path.Dir(target) != dir {
			ci.todof(app, at, "The secret %s is mounted under %s, and not at %s.", secret.Source, dir, target)
		}
		flags = append(flags, shellWord("--from-file="+path.Base(target)+"="+cmp.Or(ci.project.Secrets[secret.Source].File, "...")))
	}
	if len(flags) > 0 {
		name := app.name + "-files"
		app.spec.Files = []files{{dir, name}}
		ci.todof(app, app.at.get("secrets"), "Supply the secret files: kubectl create secret generic %s %s", name, strings.Join(flags, " "))
	}
}

// serving completes an App once it is known whether others connect to it.
func (ci *composeImport) serving(app *resource) {
	s, service := &app.spec, ci.project.Services[app.source]
	if !app.serves() {
		return
	}
	// An App sets PORT itself.
	for i, v := range s.Env {
		if v.Name != "PORT" {
			continue
		}
		if v.Value != nil && s.Port == 0 {
			s.Port, _ = strconv.Atoi(*v.Value) // What is no number is reported just below.
		}
		if v.Value == nil || *v.Value != strconv.Itoa(s.Port) {
			ci.todof(app, app.at.get("environment"), "PORT is not imported: an App sets it to spec.port. Check that of %s.", app.name)
		}
		s.Env = append(s.Env[:i], s.Env[i+1:]...)
		break
	}
	if s.Port == 0 {
		ci.todof(app, app.at, "Other services connect to %s, but nothing says on which port. Set spec.port if it is not %d.", app.name, defaultPort)
	}
	if service.HealthCheck == nil || service.HealthCheck.Disable {
		return
	}
	u, err := url.Parse(localURL.FindString(strings.Join(service.HealthCheck.Test, " ")))
	if err == nil && u.Host != "" && cmp.Or(u.Port(), "80") == strconv.Itoa(cmp.Or(s.Port, defaultPort)) {
		s.HealthCheck = &healthCheck{u.RequestURI()}
		app.at.get("healthcheck", "test").take()
	}
}
