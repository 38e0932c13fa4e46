package cache

import (
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
)

// KeyPrefix begins the key of every entry.
const KeyPrefix = "cache:"

// Strategy says what a request does while another request is rebuilding its entry.
type Strategy string

// These are the values of CACHE_STRATEGY.
const (
	Mutex       Strategy = "mutex"       // It waits for the entry.
	Logical     Strategy = "logical"     // Every row is hot, so it answers with the expired entry.
	Passthrough Strategy = "passthrough" // It queries the database too, which is cache breakdown.
	None        Strategy = "none"        // Nothing is cached, so every read goes to the database.
)

// Technique is a technique that a learner can turn off, to see the problem that it cures.
type Technique string

// These are the values of CACHE_WITHOUT.
const (
	NullCaching Technique = "null"
	BloomFilter Technique = "bloom"
	Jitter      Technique = "jitter"
	LocalTier   Technique = "local"
	DoubleCheck Technique = "double-check"
)

// Strategies and Techniques list the values that the two settings accept.
var (
	Strategies = []Strategy{Mutex, Logical, Passthrough, None}
	Techniques = []Technique{NullCaching, BloomFilter, Jitter, LocalTier, DoubleCheck}
)

// Options are the settings that all caches have in common.
type Options struct {
	Strategy     Strategy
	Without      []Technique
	TTL, NullTTL time.Duration // the TTLs of a row and of an empty value, before jitter
	RebuildDelay time.Duration // the lessons' sleep, which makes a rebuild slow enough to watch
	LocalBytes   int           // the size of the local tier
}

func (o *Options) without(technique Technique) bool {
	return o.Strategy == None || slices.Contains(o.Without, technique)
}

// Group holds what the caches of one process share.
type Group struct {
	Options
	Members map[string]*Stats // each cache's counters, by its name

	redis         redis.UniversalClient
	invalidations Invalidations
	log           *logging.Log
	local         *localMap
	background    chan struct{} // a slot for each background rebuild
}

// NewGroup returns a group that has no caches yet.
func NewGroup(options Options, rdb redis.UniversalClient, invalidations Invalidations, log *logging.Log) *Group {
	return &Group{
		Options: options, Members: map[string]*Stats{}, redis: rdb, invalidations: invalidations, log: log,
		local: newLocalMap(options.LocalBytes), background: make(chan struct{}, maxBackgroundRebuilds),
	}
}

// KeyPatterns match every key of the group's caches.
// The locks come first, so that a rebuild cannot store an entry behind someone who deletes them in this order.
func (g *Group) KeyPatterns() (patterns []string) {
	for name := range g.Members {
		patterns = append([]string{"lock:{" + KeyPrefix + name + ":*"}, append(patterns, KeyPrefix+name+":*")...)
	}
	return patterns
}
