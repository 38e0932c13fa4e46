package cache

// Null caching, against penetration (lessons 06 and 07).
//
// A lookup of an id that has no row finds nothing to cache, so each one would reach the database.
// So the absence is cached too, as an empty string. The marker is an entry like any other:
//
//   - load returns it for an id that the query did not find, and never for a query that failed;
//   - it has the shorter lifetime NullTTL, because anyone can make us store markers;
//   - an insert goes through Update, which deletes it, so a new row does not hide behind it.
//
// A marker helps only when the same id comes again. For ids that never repeat, see bloom.go.
var emptyMarker = Entry{}

func (e Entry) absent() bool { return len(e.JSON) == 0 }
