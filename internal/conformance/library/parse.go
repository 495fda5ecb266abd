package library

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// ParseCase reads a counterexample from a report, and refuses a call that the library does not allow.
func (d Description) ParseCase(text string) (Case, error) {
	var c Case
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return Case{}, err
	}
	for call := &c; call != nil; call = call.Then {
		if err := d.resolve(call); err != nil {
			return Case{}, err
		}
	}
	return c, d.validate(c)
}

// resolve replaces the names of a function and a type with what they stand for.
func (d Description) resolve(c *Case) error {
	if c.Function.Name == "" {
		return errors.New(`"call" is missing`)
	}
	i := slices.IndexFunc(d.Functions, func(f Function) bool { return words.Fold(f.Name) == words.Fold(c.Function.Name) })
	if i < 0 {
		return fmt.Errorf("%.40q is not a collective such as %v", c.Function.Name, d.Functions[0])
	}
	c.Function = d.Functions[i]
	if c.Type.Name == "" {
		return nil
	}
	i = slices.IndexFunc(d.Types, func(t Type) bool { return words.Fold(t.Name) == words.Fold(c.Type.Name) })
	if i < 0 {
		return fmt.Errorf("%.40q is not a type such as %s", c.Type.Name, d.Types[0].Name)
	}
	c.Type = d.Types[i]
	return nil
}
