<!-- Pick, LiftAndCarry and PutDownAndOpen are your robot's own actions. On the first attempt, Pick
     finds no offset on the blackboard, and should take it as zero. -->
<root BTCPP_format="4">
  <BehaviorTree ID="PickAndCarry">
    <RetryUntilSuccessful num_attempts="3">
      <Fallback>
        <Sequence>
          <Pick offset="{offset}"/>
          <ReactiveSequence>
            <GraspIsWorthKeeping offset="{offset}"/>
            <LiftAndCarry/>
          </ReactiveSequence>
        </Sequence>
        <ForceFailure><PutDownAndOpen/></ForceFailure>
      </Fallback>
    </RetryUntilSuccessful>
  </BehaviorTree>
</root>
