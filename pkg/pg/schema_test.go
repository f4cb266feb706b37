package pg_test

import (
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/testbed"
)

func TestAnOlderBinaryStartsAfterAdditiveMigrationsAndNoOthers(t *testing.T) {
	t.Parallel()
	release := func(names ...string) pg.Schema {
		files := fstest.MapFS{}
		for _, name := range names {
			files[name] = &fstest.MapFile{Data: []byte("-- +goose Up\nSELECT 1;\n")}
		}
		return pg.Schema{Files: files, VersionTable: "versions"}
	}
	names := []string{"1_first.sql", "2_add.additive.sql", "3_drop.sql", "4_add.additive.sql"}
	first, second, third, fourth := release(names[:1]...), release(names[:2]...), release(names[:3]...), release(names...)
	db := open(t, testbed.Database(t))

	require.NoError(t, second.Migrate(t.Context(), db))
	assert.NoError(t, first.Check(t.Context(), db))
	assert.NoError(t, first.Migrate(t.Context(), db), "a rollback runs the old migration job")

	require.NoError(t, fourth.Migrate(t.Context(), db))
	assert.NoError(t, third.Check(t.Context(), db))
	assert.ErrorContains(t, second.Check(t.Context(), db), "at version 4, newer than this binary's 2")
}

func TestMigrationsAreSafeToRunAtOnceAndAnotherSchemaIsRefused(t *testing.T) {
	t.Parallel()
	url := testbed.Database(t)
	db, old, current := open(t, url), schema(createCounters), schema(createCounters, `ALTER TABLE counters ADD note text`)
	require.ErrorContains(t, current.Check(t.Context(), db), "at version 0 and this binary needs 2: run `millrace migrate`")

	var all sync.WaitGroup
	for range 3 {
		own := open(t, url)
		all.Go(func() { assert.NoError(t, current.Migrate(t.Context(), own)) })
	}
	all.Wait()
	assert.NoError(t, current.Check(t.Context(), db))
	assert.ErrorContains(t, old.Check(t.Context(), db), "at version 2, newer than this binary's 1")
}
