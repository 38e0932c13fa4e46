package model

// Feed is a page of reviews by the users whom the reader follows.
//
// In the course, MinTime is a timestamp, and Offset counts the reviews that share it. The pages only send
// the two numbers back, so we put the last review's id in MinTime. No two reviews share an id, so Offset is 0.
type Feed struct {
	List    []Review `json:"list"`
	MinTime uint64   `json:"minTime"`
	Offset  int      `json:"offset"`
}

// ErrFollowSelf is the answer to a user who tries to follow themselves.
var ErrFollowSelf = NewError(Invalid, "invalid_input", "id is your own, and you cannot follow yourself", "不能关注自己")
