package gateway_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
)

func TestTheDocumentHasEveryRouteThatIsOfferedAndNoOther(t *testing.T) {
	t.Parallel()
	got := start(t, nil).call("", "GET /openapi.json")
	require.Equal(t, http.StatusOK, got.status, got.body)
	doc := readSpec(t, []byte(got.body))
	var sections []string
	for _, tag := range api.Document().Tags {
		sections = append(sections, tag.Name)
	}

	for _, route := range api.Routes() {
		op := doc.Paths[strings.Replace(route.Path, "...", "", 1)][strings.ToLower(route.Method)]
		if route.Role == api.Internal {
			assert.Nil(t, op, route.ID)
		} else if assert.NotNil(t, op, route.ID) {
			assert.Equal(t, route.Role, op.Role)
			assert.NotEmpty(t, route.Summary, route.ID)
			assert.Contains(t, sections, route.Tag, "%s: list its tag in pkg/api/openapi.go", route.ID)
		}
	}

	var whole struct {
		Components map[string]map[string]json.RawMessage
	}
	require.NoError(t, json.Unmarshal([]byte(got.body), &whole))
	refs := regexp.MustCompile(`"#/components/(\w+)/(.*?)"`).FindAllStringSubmatch(got.body, -1)
	require.NotEmpty(t, refs)
	for _, ref := range refs {
		assert.NotNil(t, whole.Components[ref[1]][ref[2]], ref[0])
	}
}

func TestEveryExampleFitsItsSchema(t *testing.T) {
	t.Parallel()
	schemas := api.Document().Components.Schemas
	checked := 0
	var check func(name string, schema *huma.Schema)
	check = func(name string, schema *huma.Schema) {
		for _, example := range schema.Examples {
			text, err := json.Marshal(example)
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(text, &example))
			var result huma.ValidateResult
			huma.Validate(schemas, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, example, &result)
			assert.Empty(t, result.Errors, name)
			checked++
		}
		for field, inner := range schema.Properties {
			check(name+"."+field, inner)
		}
	}
	for name, schema := range schemas.Map() {
		check(name, schema)
	}
	assert.Positive(t, checked)
}

func TestTheDocsPageLoadsNothingFromElsewhere(t *testing.T) {
	t.Parallel()
	f := start(t, nil)
	assert.Equal(t, "/docs", f.call("", "GET /").header.Get("Location"))
	page := f.call("", "GET /docs")
	assert.Contains(t, page.header.Get("Content-Security-Policy"), "default-src 'self'")

	links := regexp.MustCompile(`(?:src|href)="(.*?)"`).FindAllStringSubmatch(page.body, -1)
	require.NotEmpty(t, links)
	for _, link := range links {
		require.Regexp(t, "^/docs/", link[1])
		assert.Equal(t, http.StatusOK, f.call("", "GET "+link[1]).status, link[1])
	}
}
