package repo

import (
	"context"
	"crypto/rand"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// setting is a row of shopreview_setting: a value that all servers share.
type setting struct {
	Name  string `gorm:"primaryKey"`
	Value string
}

func (setting) TableName() string { return "shopreview_setting" }

// Setting returns a shared value, or "" if it was never set.
func (db *DB) Setting(ctx context.Context, name string) (string, error) {
	row, err := one[setting](db.reader.WithContext(Quiet(ctx)).Where("name = ?", name), nil)
	return row.Value, err
}

func setSetting(orm *gorm.DB, name, value string) error {
	return failure(orm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&setting{Name: name, Value: value}).Error)
}

// RandomSetting returns a shared value that the first server to ask makes up.
func (db *DB) RandomSetting(ctx context.Context, name string) (string, error) {
	err := db.writer.WithContext(Quiet(ctx)).Clauses(clause.OnConflict{DoNothing: true}).Create(&setting{Name: name, Value: rand.Text()}).Error
	if err != nil {
		return "", failure(err)
	}
	return db.Setting(ctx, name)
}
