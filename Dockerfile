FROM golang:1.27-alpine AS build
# Empty means Go's default. Set it where that one is slow or blocked.
ARG GOPROXY
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /shopreview .

FROM alpine:3.22
RUN adduser -D -H -u 10001 shopreview && mkdir /data && chown shopreview /data
COPY --from=build /shopreview /usr/local/bin/shopreview
USER 10001
ENV HTTP_ADDR=:8081 DATA_DIR=/data
EXPOSE 8081
# -Y off makes wget ignore the proxy that Docker passes on from its client.
HEALTHCHECK --interval=3s --timeout=3s --start-period=60s CMD ["wget", "-Y", "off", "-q", "-O", "/dev/null", "http://127.0.0.1:8081/readyz"]
ENTRYPOINT ["shopreview"]
