package importer

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

// object is one document of the output.
type object struct {
	APIVersion string            `yaml:"apiVersion"`
	Kind       string            `yaml:"kind"`
	Metadata   metadata          `yaml:"metadata"`
	Spec       *spec             `yaml:"spec,omitempty"`
	Data       map[string]string `yaml:"data,omitempty"`
}

type metadata struct {
	Name      string `yaml:"name"`
	Namespace string `yaml:"namespace,omitempty"`
}

func (c *conversion) write() (*Result, error) {
	notes, todos := c.sortedNotes(), map[*resource][]string{}
	for _, note := range notes {
		about := note.about
		for about != nil && about.partOf != nil {
			about = about.partOf
		}
		if note.ToDo {
			todos[about] = append(todos[about], note.Message)
		}
	}
	var resources, secrets bytes.Buffer
	if len(todos[nil]) > 0 {
		writeToDos(&resources, todos[nil])
	}
	for _, r := range c.resources {
		o := object{v1alpha1.APIVersion, r.kind, metadata{r.name, c.namespace}, &r.spec, nil}
		if r.kind == kindConfigMap {
			o = object{"v1", r.kind, metadata{r.name, c.namespace}, nil, r.data}
		}
		if r.partOf != nil {
			continue
		}
		if err := writeObject(&resources, todos[r], o); err != nil {
			return nil, err
		}
	}
	for _, s := range c.vault.secrets {
		if !s.isKnown() {
			continue
		}
		data := map[string]string{}
		for key, value := range s.values {
			data[key] = base64.StdEncoding.EncodeToString([]byte(*value))
		}
		if err := writeObject(&secrets, nil, object{"v1", kindSecret, metadata{s.name, c.namespace}, nil, data}); err != nil {
			return nil, err
		}
	}
	return &Result{YAML: []byte(hideMarks(resources.String())), Secrets: secrets.Bytes(), Notes: notes}, nil
}

func writeToDos(out *bytes.Buffer, todos []string) {
	for _, todo := range todos {
		// Names come from the source, and a line break in one must not end the comment.
		fmt.Fprintf(out, "# TODO: %s\n", strings.Join(strings.FieldsFunc(todo, func(r rune) bool { return !strconv.IsPrint(r) }), " "))
	}
}

func writeObject(out *bytes.Buffer, todos []string, o object) error {
	if out.Len() > 0 {
		out.WriteString("---\n")
	}
	writeToDos(out, todos)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := cmp.Or(encoder.Encode(o), encoder.Close()); err != nil {
		return fmt.Errorf("cannot write the %s %s: %w", o.Kind, o.Metadata.Name, err)
	}
	return nil
}
