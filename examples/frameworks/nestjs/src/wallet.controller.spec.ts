import { Test } from "@nestjs/testing";
import { WalletController } from "./wallet.controller";
import { WalletService } from "./wallet.service";

let controller: WalletController;
beforeEach(async () => {
  const app = await Test.createTestingModule({ controllers: [WalletController], providers: [WalletService] }).compile();
  controller = app.get(WalletController);
});

test("adds deposits up", async () => {
  await controller.deposit("ann", 2);
  expect(await controller.deposit("ann", 3)).toBe(5);
});

test("refuses a deposit of nothing", async () => {
  await expect(controller.deposit("ann", 0)).rejects.toThrow("positive");
});
