import { Injectable } from "@nestjs/common";
import { Test } from "@nestjs/testing";
import { WalletController } from "./wallet.controller";
import { WalletService } from "./wallet.service";

@Injectable()
class Teller {
  constructor(readonly wallets: WalletService) {}
}

let teller: Teller;
let controller: WalletController;
beforeEach(async () => {
  const app = await Test.createTestingModule({
    controllers: [WalletController],
    providers: [WalletService, Teller],
  }).compile();
  controller = app.get(WalletController);
  teller = app.get(Teller);
});

test("adds deposits up", async () => {
  await controller.deposit("ann", 2);
  expect(await controller.deposit("ann", 3)).toBe(5);
  expect(teller.wallets.balance("ann")).toBe(5);
});

test("refuses a deposit of nothing", async () => {
  await expect(controller.deposit("ann", 0)).rejects.toThrow("positive");
});
