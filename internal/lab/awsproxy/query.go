package awsproxy

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// typed adapts an operation on the SDK's own types to AWS's query protocol, whose names are those of the SDK's fields.
func typed[In, Out any](operation func(*call, *In) (*Out, error)) func(*call, url.Values, *bytes.Buffer) error {
	return func(c *call, form url.Values, reply *bytes.Buffer) error {
		var in In
		for key, values := range form {
			path, text := strings.Split(key, "."), values[0]
			switch path[len(path)-1] {
			case "Action", "Version", "value":
				continue
			case "key": // A map's entry is two fields, Name.entry.1.key and Name.entry.1.value.
				path[len(path)-1], text = text, form.Get(strings.TrimSuffix(key, "key")+"value")
			}
			if err := decode(reflect.ValueOf(&in).Elem(), path, text); err != nil {
				return invalid("%s: %v", key, err)
			}
		}
		out, err := operation(c, &in)
		if err == nil {
			encode(reply, reflect.ValueOf(out).Elem(), c.OrderSeed)
		}
		return err
	}
}

// decode stores one value of a form, whose key is like Conditions.member.1.Field.
func decode(into reflect.Value, path []string, text string) error {
	switch into.Kind() {
	case reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return decode(into.Elem(), path, text)
	case reflect.Struct:
		if len(path) == 0 || !into.FieldByName(path[0]).CanSet() {
			return fmt.Errorf("not a field of %s", into.Type().Name())
		}
		return decode(into.FieldByName(path[0]), path[1:], text)
	case reflect.Slice:
		return decodeMember(into, path, text)
	case reflect.Map:
		if into.IsNil() {
			into.Set(reflect.MakeMap(into.Type()))
		}
		if len(path) > 0 {
			into.SetMapIndex(reflect.ValueOf(path[len(path)-1]), reflect.ValueOf(text))
		}
	case reflect.Int32, reflect.Int64:
		number, err := strconv.ParseInt(text, 10, into.Type().Bits())
		into.SetInt(number)
		return err
	case reflect.Bool:
		into.SetBool(text == "true")
	default:
		into.SetString(text)
	}
	return nil
}

func decodeMember(list reflect.Value, path []string, text string) error {
	if len(path) < 2 { // An empty list, which differs from an absent one.
		list.Set(reflect.MakeSlice(list.Type(), 0, 0))
		return nil
	}
	position, err := strconv.Atoi(path[1])
	if err != nil || position < 1 || position > maxPriority {
		return fmt.Errorf("%q is no place in a list", path[1])
	}
	for list.Len() < position {
		list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem())))
	}
	return decode(list.Index(position-1), path[2:], text)
}

// encode writes the content of an XML element.
func encode(out *bytes.Buffer, value reflect.Value, orderSeed string) {
	switch value.Kind() {
	case reflect.Pointer:
		encode(out, value.Elem(), orderSeed)
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[time.Time]() {
			out.WriteString(value.Interface().(time.Time).Format(time.RFC3339Nano))
			return
		}
		for i := range value.NumField() {
			if field := value.Field(i); !field.IsZero() {
				encodeElement(out, value.Type().Field(i).Name, field, orderSeed)
			}
		}
	case reflect.Slice:
		start := out.Len()
		ends := make([]int, value.Len())
		for i := range ends {
			encodeElement(out, "member", value.Index(i), orderSeed)
			ends[i] = out.Len() - start
		}
		if value.Type() != reflect.TypeFor[[]types.Rule]() { // Rules come in order of priority.
			shuffle(out.Bytes()[start:], ends, orderSeed)
		}
	case reflect.Map:
		keys := value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			out.WriteString("<entry>")
			encodeElement(out, "key", key, orderSeed)
			encodeElement(out, "value", value.MapIndex(key), orderSeed)
			out.WriteString("</entry>")
		}
	case reflect.String:
		_ = xml.EscapeText(out, []byte(value.String()))
	default:
		_, _ = fmt.Fprint(out, value.Interface())
	}
}

func encodeElement(out *bytes.Buffer, name string, content reflect.Value, orderSeed string) {
	out.WriteString("<" + name + ">")
	encode(out, content, orderSeed)
	out.WriteString("</" + name + ">")
}

func writeResult(w http.ResponseWriter, action string, result []byte) {
	w.Header().Set("Content-Type", "text/xml")
	_, _ = fmt.Fprintf(w, `<%[1]sResponse xmlns="http://elasticloadbalancing.amazonaws.com/doc/2015-12-01/">`+
		`<%[1]sResult>%[2]s</%[1]sResult><ResponseMetadata><RequestId>lab</RequestId></ResponseMetadata></%[1]sResponse>`, action, result)
}

// WriteError answers with an error of AWS's query protocol.
func WriteError(w http.ResponseWriter, status int, code, message string) {
	type detail struct{ Type, Code, Message string }
	type ErrorResponse struct {
		Error     detail
		RequestID string `xml:"RequestId"`
	}
	fault := "Sender"
	if status >= http.StatusInternalServerError {
		fault = "Receiver"
	}
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).Encode(ErrorResponse{Error: detail{fault, code, message}, RequestID: "lab"})
}

// page cuts one page out of a list.
func page[T any](all []T, marker *string, size *int32) (items []T, next *string, err error) {
	const maxPageSize = 400
	start, count := 0, maxPageSize
	if size != nil {
		count = int(*size)
	}
	if count < 1 || count > maxPageSize {
		return nil, nil, invalid("PageSize must be from 1 to %d", maxPageSize)
	}
	if marker != nil {
		if start, err = strconv.Atoi(*marker); err != nil || start < 0 {
			return nil, nil, invalid("Invalid marker")
		}
	}
	if start+count < len(all) {
		next = new(strconv.Itoa(start + count))
	}
	return all[min(start, len(all)):min(start+count, len(all))], next, nil
}
