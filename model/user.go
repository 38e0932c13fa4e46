package model

// User is the public part of a row of tb_user. It has no phone and no password,
// so neither can reach a cache entry or another user.
type User struct {
	ID       uint64  `json:"id"`
	NickName *string `json:"nickName,omitempty"`
	Icon     *string `json:"icon,omitempty"`
}

// Account is the part of a row of tb_user that a login needs. It is never sent to a client.
type Account struct {
	ID       uint64
	Phone    string
	NickName string
}

// Profile is a row of tb_user_info.
type Profile struct {
	UserID    uint64  `json:"userId"`
	City      *string `json:"city,omitempty"`
	Introduce *string `json:"introduce,omitempty"`
	Fans      *uint32 `json:"fans,omitempty"`
	Followee  *uint32 `json:"followee,omitempty"`
	Gender    *uint8  `json:"gender,omitempty"`
	Birthday  Date    `json:"birthday,omitempty" gorm:"->"`
	Credits   *uint32 `json:"credits,omitempty"`
	Level     *uint8  `json:"level,omitempty"`
}

// UserInput is a change to the caller's own user. A nil field keeps its value.
type UserInput struct {
	NickName *Line `json:"nickName" validate:"omitnil,notblank,line,max=32"`
	Icon     *Line `json:"icon" validate:"omitnil,line,max=255"`

	ID Ignored `json:"id" gorm:"-"`
}

// LoginInput is a phone and the code that was sent to it.
type LoginInput struct {
	Phone Digits `json:"phone"`
	Code  Digits `json:"code"`

	Password Ignored `json:"password"` // the course's login form has one
}
