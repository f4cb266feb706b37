package service

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"

	"github.com/millrace/millrace/pkg/contract"
)

const prefix = "MILLRACE_"

// Environment is the variables that settings are read from.
//
// A setting NAME is MILLRACE_NAME. MILLRACE_<SERVICE>_NAME overrides it for one
// service, and either with _FILE appended names a file that holds the value.
type Environment map[string]string

// OSEnvironment is this process's environment.
func OSEnvironment() Environment { return env.ToMap(os.Environ()) }

// Setting describes one setting, for the reference.
type Setting struct {
	// Name includes the MILLRACE_ prefix.
	Name     string
	Default  string
	Help     string
	Required bool
	field    reflect.StructField
}

func settingsOf(config reflect.Type) []Setting {
	var settings []Setting
	for field := range config.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("env"), ",")
		if name == "" && field.Type.Kind() == reflect.Struct {
			settings = append(settings, settingsOf(field.Type)...)
		} else if name != "" {
			settings = append(settings, Setting{
				Name: prefix + name, Default: field.Tag.Get("envDefault"), Help: field.Tag.Get("help"), field: field,
				Required: strings.Contains(options, "required") || strings.Contains(options, "notEmpty"),
			})
		}
	}
	return settings
}

// spellings lists the variables that can give the setting, strongest first.
func (s Setting) spellings(service contract.Service) []string {
	scoped := prefix + strings.ToUpper(string(service)) + "_" + strings.TrimPrefix(s.Name, prefix)
	return []string{scoped, scoped + "_FILE", s.Name, s.Name + "_FILE"}
}

// variable names the strongest spelling that is set or, if none is, the setting itself.
func (e Environment) variable(s Setting, service contract.Service) string {
	for _, variable := range s.spellings(service) {
		if e[variable] != "" {
			return variable
		}
	}
	return s.Name
}

// lookUp returns a setting's value, and the variable that gave it.
func (e Environment) lookUp(s Setting, service contract.Service) (value, variable string, err error) {
	variable = e.variable(s, service)
	if strings.HasSuffix(variable, strings.TrimPrefix(s.Name, prefix)) {
		return e[variable], variable, nil
	}
	content, err := os.ReadFile(e[variable])
	return strings.TrimSpace(string(content)), variable, err
}

// without leaves out a setting, except where it is given for one service.
func (e Environment) without(name string) Environment {
	rest := maps.Clone(e)
	delete(rest, prefix+name)
	delete(rest, prefix+name+"_FILE")
	return rest
}

// Unread lists the MILLRACE_ variables that are no setting of any of the services.
func (e Environment) Unread(services ...Definition) []string {
	unread := maps.Clone(e)
	for _, d := range services {
		for _, s := range append(SharedSettings(), d.Settings()...) {
			for _, variable := range s.spellings(d.Name) {
				delete(unread, variable)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(unread)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// Positive is for a Config's Validate method. Name is without its MILLRACE_.
func Positive[N ~int | ~int64 | ~float64](name string, value N) error {
	if value <= 0 {
		return fmt.Errorf("%s%s must be above zero", prefix, name)
	}
	return nil
}
