package service

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/millrace/millrace/pkg/contract"
)

var settingName = regexp.MustCompile(prefix + `\w+`)

// parse reads a Config, and reports everything that is wrong with it by name.
func parse[Config any](e Environment, service contract.Service) (Config, error) {
	settings := settingsOf(reflect.TypeFor[Config]())
	values, variables := map[string]string{}, map[string]string{}
	var found faults
	for _, s := range settings {
		value, variable, err := e.lookUp(s, service)
		variables[s.Name] = variable
		if err != nil {
			found.add(fmt.Errorf("%s: %w", s.Name, err))
		} else if value != "" {
			values[s.Name] = value
		}
	}

	var cfg Config
	err := env.ParseWithOptions(&cfg, env.Options{
		Environment: values, Prefix: prefix,
		FuncMap: map[reflect.Type]env.ParserFunc{reflect.TypeFor[time.Duration](): parseDuration},
	})
	found.add(byName(err, settings))
	if checked, ok := any(&cfg).(interface{ Validate() error }); ok {
		found.add(checked.Validate())
	}
	return cfg, found.spelt(variables)
}

// faults is lines that each start with the name of a setting.
type faults []string

// add leaves out what follows from a fault already found: a setting that could
// not be read is zero to every later check.
func (f *faults) add(err error) {
	if err == nil {
		return
	}
	var wrong []string
	for _, line := range *f {
		wrong = append(wrong, settingName.FindString(line))
	}
	isWrong := func(name string) bool { return slices.Contains(wrong, name) }
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if !slices.ContainsFunc(settingName.FindAllString(line, -1), isWrong) {
			*f = append(*f, line)
		}
	}
}

// spelt names each setting as it was given, such as for one service or by a file.
func (f faults) spelt(variables map[string]string) error {
	var all []error
	for _, line := range f {
		if name := settingName.FindString(line); variables[name] != "" {
			line = strings.Replace(line, name, variables[name], 1)
		}
		all = append(all, errors.New(line))
	}
	return errors.Join(all...)
}

func parseDuration(text string) (any, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return nil, fmt.Errorf("%q is not a duration such as 500ms, 30s or 15m", text)
	}
	return d, nil
}

// byName names the variables, where the library would name Go fields.
func byName(err error, settings []Setting) error {
	all, ok := errors.AsType[env.AggregateError](err)
	if !ok {
		return err
	}
	for n, fault := range all.Errors {
		if bad, ok := errors.AsType[env.ParseError](fault); ok {
			if i := slices.IndexFunc(settings, func(s Setting) bool { return s.field.Name == bad.Name }); i >= 0 {
				all.Errors[n] = fmt.Errorf("%s: %w", settings[i].Name, bad.Err)
			}
		} else if missing, ok := errors.AsType[env.VarIsNotSetError](fault); ok {
			all.Errors[n] = fmt.Errorf("%s is required", missing.Key)
		}
	}
	return errors.Join(all.Errors...)
}

// wrongSettings makes one report of several services' faults, many of which they share.
func wrongSettings(faults []error) error {
	all := errors.Join(faults...)
	if all == nil {
		return nil
	}
	lines := slices.Compact(slices.Sorted(strings.SplitSeq(all.Error(), "\n")))
	return errors.New("wrong settings:\n  " + strings.Join(lines, "\n  "))
}
