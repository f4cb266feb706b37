package api

import (
	"time"

	"github.com/millrace/millrace/pkg/contract"
)

// ListStockMovementsRequest is the request of ListStockMovements.
type ListStockMovementsRequest struct {
	SKU contract.SKU `query:"sku" required:"true"`
	Page
}

// MovementKind is why on_hand changed.
type MovementKind string

// The kinds of movement.
const (
	MovementCount      MovementKind = "count"
	MovementImport     MovementKind = "import"
	MovementAdjustment MovementKind = "adjustment"
	MovementShipment   MovementKind = "shipment"
	MovementRestock    MovementKind = "restock"
)

// StockMovement is one change to a SKU's on_hand.
type StockMovement struct {
	At      time.Time        `json:"at" doc:"When it happened in the warehouse."`
	Kind    MovementKind     `json:"kind" enum:"count,import,adjustment,shipment,restock"`
	Delta   int64            `json:"delta" doc:"The change in on_hand."`
	OnHand  int64            `json:"on_hand" doc:"After the change."`
	OrderID contract.OrderID `json:"order_id,omitzero" doc:"For a shipment or a restock."`
	By      string           `json:"by,omitzero" doc:"The name of the key that made the request."`
	Reason  string           `json:"reason,omitzero"`
}

// StockMovementList is a page of movements.
type StockMovementList struct {
	Movements []StockMovement `json:"movements" nullable:"false"`
	More
}
