// Syncs some profiles, lists the whole corpus page by page, and handles an error by its reason.
//
//	go run . 127.0.0.1:50051 octocat torvalds
package main

import (
	"context"
	"fmt"
	"iter"
	"log"
	"os"
	"strconv"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	pb "example.com/gitcontribute-example/gen/gitcontribute/v1"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("Usage: go run . HOST:PORT LOGIN...")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(describe(err))
	}
}

func run(address string, logins []string) error {
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer connection.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	synced, err := pb.NewSyncServiceClient(connection).SyncUsers(ctx, &pb.SyncUsersRequest{Users: logins})
	if err != nil {
		return err
	}
	// A batch answers item by item, so one account's failure is no error of the call.
	for _, result := range synced.GetResults() {
		if result.GetStatus() != pb.SyncStatus_SYNC_STATUS_COMPLETE {
			fmt.Printf("%s was not synced: %s\n", result.GetRef(), result.GetDetail())
		}
	}

	for actor, err := range allActors(ctx, pb.NewCorpusServiceClient(connection), synced.GetSnapshot()) {
		if err != nil {
			return err
		}
		fmt.Printf("%s: %s followers\n", actor.GetLogin(), followers(actor))
	}
	return nil
}

// allActors follows the cursor. Only an empty one means the end: a short page does not.
func allActors(ctx context.Context, corpus pb.CorpusServiceClient, snapshot string) iter.Seq2[*pb.Actor, error] {
	return func(yield func(*pb.Actor, error) bool) {
		request := &pb.SearchActorsRequest{Snapshot: snapshot, PageSize: 100}
		for {
			page, err := corpus.SearchActors(ctx, request)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, actor := range page.GetItems() {
				if !yield(actor, nil) {
					return
				}
			}
			if request.Cursor = page.GetNextCursor(); request.Cursor == "" {
				return
			}
		}
	}
}

// followers tells null from zero. GetFollowers().GetValue() would give 0 for both.
func followers(actor *pb.Actor) string {
	count := actor.GetProfile().GetFollowers()
	if count == nil {
		return "unknown"
	}
	return strconv.FormatInt(count.GetValue(), 10)
}

// describe goes by the reason, which is part of the contract. The message's wording is not.
func describe(err error) string {
	failure := status.Convert(err)
	for _, detail := range failure.Details() {
		info, ok := detail.(*errdetails.ErrorInfo)
		if !ok || info.GetDomain() != "gitcontribute" {
			continue
		}
		if info.GetReason() == "INVALID_REF" {
			return "Check the logins. " + failure.Message()
		}
		return info.GetReason() + ": " + failure.Message()
	}
	return failure.Message() // gRPC's own failures, such as a server that is down, carry no ErrorInfo
}
