package model

import "cmp"

// Bad input is explained twice. A program is told the field and the cause, in English.
// A person who uses the course's pages never sees a field's name, and is told in Chinese what to do.

// labels are what a person calls the fields that hold text.
var labels = map[string]string{
	"title": "标题", "content": "正文", "nickName": "昵称", "icon": "头像地址",
	"name": "名称", "address": "地址", "area": "商圈", "openHours": "营业时间",
}

// fixedAdvice is for the fields that have one remedy, whatever is wrong with them.
var fixedAdvice = map[string]string{
	"shopId": "请选择要关联的商户",
	"images": "图片太多或图片地址有误，请删掉几张再试（最多 40 张）",
	"file":   "没有收到完整的图片，请重新选择并上传",
	"code":   "请先获取验证码，再用验证码登录。本站不支持密码登录",
	"id":     "链接有误，请回到首页重新打开",
}

func invalid(field, problem, advice string) *Error {
	return NewError(Invalid, "invalid_input", field+" "+problem, cmp.Or(fixedAdvice[field], advice))
}

func label(field string) string { return cmp.Or(labels[field], "内容") }

// InvalidField says what is wrong with one input, as in InvalidField("x", "must be a number").
func InvalidField(field, problem string) *Error {
	return invalid(field, problem, "提交的"+label(field)+"有误，请检查后重试")
}

// MissingField says that an input is absent or blank.
func MissingField(field, problem string) *Error {
	return invalid(field, problem, "请填写"+cmp.Or(labels[field], "所有必填项"))
}

// TextTooLong says that a text has more characters than its limit.
func TextTooLong(field, limit string) *Error {
	return invalid(field, "must be at most "+limit+" characters", label(field)+"太长，请缩短到 "+limit+" 字以内")
}

// UnprintableText says that a text has a control character.
func UnprintableText(field, problem string) *Error {
	return invalid(field, problem, label(field)+"里有无法显示的字符，请删掉后重试")
}
